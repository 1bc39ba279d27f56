// Describes the open page as a View.
(async () => {
  const smallestText = 11;
  const faults = [];
  const figureText = [];
  const root = document.documentElement;

  for (const details of document.querySelectorAll("details")) details.open = true;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page overflows a window of ${innerWidth} px`);
  // A map brings its data, and one script that draws it.
  const maps = document.querySelectorAll(".explorer").length;
  if (document.querySelectorAll("script, iframe, object, embed").length > maps + Math.min(maps, 1)) faults.push("the page has a script or a frame");
  if (document.querySelector(".explorer[hidden]")) faults.push("a map was not drawn");

  for (const image of document.images) {
    if (!image.alt) faults.push("an image has no description");
    try {
      await image.decode();
    } catch {
      faults.push(`broken image: ${image.alt}`);
      continue;
    }
    const bytes = Uint8Array.from(atob(image.currentSrc.split(",")[1]), (c) => c.charCodeAt(0));
    const svg = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "image/svg+xml").documentElement;
    const scale = image.width / svg.viewBox.baseVal.width;
    const texts = [...svg.querySelectorAll("text")];
    figureText.push(...texts.map((text) => text.textContent));
    if (texts.some((text) => scale * parseFloat(text.style.fontSize) < smallestText)) {
      faults.push(`text too small in a window of ${innerWidth} px: ${image.alt}`);
    }
  }
  return { Text: document.body.innerText, FigureText: figureText.join("\n"), Figures: document.images.length, Faults: faults };
})()
