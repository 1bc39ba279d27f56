// Package reporttest opens reports in headless Chromium, for tests.
package reporttest

import (
	"context"
	_ "embed" // for the script
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// The widths at which a page is opened, in CSS pixels.
const desktop, phone = 1280, 390

// patience is how long a page may stay open.
const patience = 2 * time.Minute

//go:embed inspect.js
var inspect string

// A Browser is a running Chromium.
type Browser struct {
	ctx context.Context
}

// A View is what a page shows.
type View struct {
	// Text is the page's own text, and FigureText the text drawn in its figures, a line for each piece.
	Text, FigureText string
	Figures          int
	// Faults lists console messages, requests, scripts, broken or undescribed
	// images, figures too small to read and a page wider than its window.
	Faults []string
}

// Start runs the Chromium on PATH until the test ends. It skips the test if there is none.
func Start(t testing.TB) *Browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// Whatever a page asks for, only servers on this machine can be reached.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
	}
	for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopAllocator)
	ctx, stopBrowser := chromedp.NewContext(ctx)
	t.Cleanup(stopBrowser)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting %s: %v", path, err)
	}
	return &Browser{ctx}
}

// Check opens a report, fails the test for each of its faults, and returns what it shows.
func (b *Browser) Check(t testing.TB, path string) View {
	t.Helper()
	view, err := b.Open(path)
	if err != nil {
		t.Fatalf("opening %s: %v", path, err)
	}
	for _, fault := range view.Faults {
		t.Errorf("%s: %s", path, fault)
	}
	return view
}

// Open shows the HTML file at path at the widths of a phone and of a desktop.
// It returns the desktop's view, with the faults of both.
func (b *Browser) Open(path string) (View, error) {
	address, err := addressOf(path)
	if err != nil {
		return View{}, err
	}
	narrow, err := b.visit(address, phone)
	if err != nil {
		return View{}, err
	}
	wide, err := b.visit(address, desktop)
	wide.Faults = append(wide.Faults, narrow.Faults...)
	return wide, err
}

// Tab opens the HTML file at path at a desktop's width until the test ends, for a test to drive with chromedp.
func (b *Browser) Tab(t testing.TB, path string) context.Context {
	t.Helper()
	tab, closeTab := chromedp.NewContext(b.ctx)
	t.Cleanup(closeTab)
	tab, cancel := context.WithTimeout(tab, patience)
	t.Cleanup(cancel)
	address, err := addressOf(path)
	if err == nil {
		err = chromedp.Do(tab, chromedp.EmulateViewport(desktop, 1200), chromedp.Navigate(address))
	}
	if err != nil {
		t.Fatalf("opening %s: %v", path, err)
	}
	return tab
}

func addressOf(path string) (string, error) {
	path, err := filepath.Abs(path)
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String(), err
}

func (b *Browser) visit(address string, width int64) (View, error) {
	const last = "the page has been inspected"
	tab, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	tab, cancel := context.WithTimeout(tab, patience)
	defer cancel()

	var mu sync.Mutex
	var requests []string
	err := chromedp.Listen(tab, func(event any) {
		sent, ok := event.(*network.EventRequestWillBeSent)
		if ok && sent.Type != network.ResourceTypeDocument && !strings.HasPrefix(sent.Request.URL, "data:") {
			mu.Lock()
			defer mu.Unlock()
			requests = append(requests, "request for "+sent.Request.URL)
		}
	})
	if err != nil {
		return View{}, err
	}
	console := chromedp.Console(tab)
	if err := chromedp.Do(tab, chromedp.EmulateViewport(width, 900), chromedp.Navigate(address)); err != nil {
		return View{}, err
	}
	view, err := chromedp.Run(tab, chromedp.Evaluate[View](inspect, chromedp.EvalAwaitPromise))
	if err != nil {
		return View{}, err
	}

	// Messages keep their order, so one of our own marks the end of the page's.
	if err := chromedp.Do(tab, chromedp.Evaluate[chromedp.Void](`console.log("`+last+`")`)); err != nil {
		return View{}, err
	}
	for message, err := range console {
		if err != nil {
			return View{}, err
		}
		if message.Text == last {
			break
		}
		view.Faults = append(view.Faults, "console: "+message.Text)
	}
	mu.Lock()
	defer mu.Unlock()
	view.Faults = append(view.Faults, requests...)
	return view, nil
}
