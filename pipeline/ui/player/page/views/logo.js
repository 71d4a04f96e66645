// Keeps any logo legible, by day and by night. Only a browser can tell what colours an SVG has.

const SAMPLES = 48;
const SHAPE_CONTRAST = 3;
/** A backing must make this much more of the logo legible, to be worth having. */
const WORTH_BACKING = 0.2;
const BACKINGS = ["#ffffff", "#14171c"];

/** @param {ArrayLike<number>} pixel As WCAG defines it, with its allowance for glare. */
function luminance(pixel) {
  const linear = (/** @type {number} */ share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => sum + weight * linear(pixel[at] / 255), 0.05);
}

/** @param {HTMLImageElement} logo */
function backingFor(logo) {
  const canvas = Object.assign(document.createElement("canvas"), { width: SAMPLES, height: SAMPLES });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.drawImage(logo, 0, 0, SAMPLES, SAMPLES);
  const { data } = pen.getImageData(0, 0, SAMPLES, SAMPLES);
  const pixels = Array.from({ length: SAMPLES ** 2 }, (_, at) => data.subarray(at * 4, at * 4 + 4));
  const inked = pixels.filter(([, , , alpha]) => alpha > 127).map(luminance);
  const legibleOn = (/** @type {string} */ colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const ground = luminance(pen.getImageData(0, 0, 1, 1).data);
    return inked.filter((ink) => Math.max(ink / ground, ground / ink) >= SHAPE_CONTRAST).length / inked.length;
  };
  const onPaper = legibleOn(getComputedStyle(document.body).backgroundColor);
  const hasOwnGround = inked.length > 0.9 * pixels.length && onPaper > 0.02;
  const [best] = [...BACKINGS].sort((one, other) => legibleOn(other) - legibleOn(one));
  return !hasOwnGround && legibleOn(best) - onPaper >= WORTH_BACKING ? best : "";
}

/**
 * Puts a light or a dark ground behind the logo whenever the page's own would swallow it.
 * @param {HTMLImageElement} logo
 */
export function keepLegible(logo) {
  const back = async () => {
    await logo.decode();
    logo.style.backgroundColor = backingFor(logo);
    logo.classList.toggle("backed", Boolean(logo.style.backgroundColor));
  };
  const tryToBack = () => back().catch(console.warn);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", tryToBack);
  tryToBack();
}
