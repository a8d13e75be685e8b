// Fits each slide to the screen, and starts reveal.js.
/* global Reveal, RevealNotes */

const [LARGEST, SMALLEST] = [36, 8];

function overflows(sheet) {
  const boxes = sheet.querySelectorAll("pre, table, .formula, .result");
  const padding = parseFloat(getComputedStyle(sheet).paddingLeft);
  return (
    sheet.scrollHeight > sheet.clientHeight ||
    [...boxes].some(
      (box) =>
        box.scrollWidth > box.clientWidth + 1 ||
        box.offsetWidth > sheet.clientWidth - 2 * padding,
    )
  );
}

/** Tell whether a slide fits with any choice open, and with each control at either end. */
function alwaysFits(sheet) {
  let fits = !overflows(sheet);
  for (const choice of sheet.querySelectorAll("details:not([open])")) {
    choice.open = true;
    fits &&= !overflows(sheet);
    choice.open = false;
  }
  // A slider can lengthen a caption, so an explorer keeps a line to spare.
  for (const explorer of sheet.querySelectorAll(".explorer:has(.caption:not(:empty))")) {
    explorer.style.paddingBottom = "1em";
    fits &&= !overflows(sheet);
    explorer.style.paddingBottom = "";
  }
  return fits;
}

await Promise.allSettled([...document.images].map((image) => image.decode()));
document.querySelectorAll(".sheet").forEach((sheet, number) => {
  // Choices that share a name close each other.
  for (const choice of sheet.querySelectorAll("details")) choice.name = `quiz-${number}`;
  for (const explorer of sheet.querySelectorAll(".explorer"))
    explorer.dataset.preventSwipe = "";
  // reveal.js hides the slides that are not on show, and a hidden slide has no size.
  sheet.parentElement.style.display = "block";
  for (let size = LARGEST; size >= SMALLEST; size--) {
    sheet.style.setProperty("--size", `${size}px`);
    if (alwaysFits(sheet)) break;
  }
  sheet.parentElement.style.display = "";
});

// A focused slider keeps the arrow keys, but a presenter's clicker must still turn the slide.
addEventListener(
  "keydown",
  (event) => {
    if (!event.target.matches("input") || !["PageUp", "PageDown", "Escape"].includes(event.key))
      return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
    if (event.key === "PageDown") Reveal.next();
    if (event.key === "PageUp") Reveal.prev();
  },
  { capture: true },
);

const showAnswers = (open) => () =>
  document.querySelectorAll("details.right").forEach((choice) => (choice.open = open));
addEventListener("beforeprint", showAnswers(true));
addEventListener("afterprint", showAnswers(false));

// The browser's own Print makes the handout; reveal.js's print view would lose the notes.
if (location.search.includes("print-pdf")) history.replaceState(null, "", location.pathname);

await Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 8,
  center: false,
  controls: false,
  hash: true,
  scrollActivationWidth: null,
  slideNumber: "c/t",
  transition: "none",
  plugins: [RevealNotes],
});
Reveal.on("slidechanged", () => document.activeElement.blur());
