package report

import (
	"crypto/sha256"
	_ "embed" // for the script
	"encoding/base64"
	"html/template"
	"slices"

	"github.com/mcmc/mcmc/internal/plot"
	"github.com/mcmc/mcmc/models"
)

//go:embed explorer.js
var explorerScript string

// An explorer is all that explorer.js reads of a map.
type explorer struct {
	plot.Scene
	models.Ground
}

func newExplorer(drawing *plot.Drawing, ground models.Ground) (*explorer, error) {
	scene, err := drawing.Scene()
	return &explorer{scene, ground}, err
}

// scriptFor returns the script that some pictures need, and the content security
// policy that allows no other. Only a map of the Earth may fetch anything: its tiles.
func scriptFor(pictures []*picture) (script template.JS, policy string) {
	policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; img-src data:"
	if slices.ContainsFunc(pictures, func(p *picture) bool { return p.Explorer != nil && p.Explorer.Earth }) {
		policy += " https: http:"
	}
	if slices.ContainsFunc(pictures, func(p *picture) bool { return p.Explorer != nil }) {
		hash := sha256.Sum256([]byte(explorerScript))
		return template.JS(explorerScript), policy + "; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	}
	return "", policy
}
