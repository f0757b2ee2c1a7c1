// Puts the explorer's picture on the canvas. `web/src/canvas.rs` has laid all of it out.

type Point = [x: number, y: number];

interface Ink {
  color: string;
  alpha: number;
  shadow: string | null;
}

export interface Painted {
  address: number;
  width: number;
  height: number;
  figures: { points: Point[]; width: number | null; ink: Ink }[];
  texts: {
    text: string;
    at: Point;
    align: CanvasTextAlign;
    size: number;
    angle: number;
    ink: Ink;
  }[];
}

/** The size of a font, as a share of the height of its lines. */
const FONT_SHARE = 0.86;

export function show(
  context: OffscreenCanvasRenderingContext2D,
  painted: Painted,
  memory: ArrayBuffer,
): void {
  const { address, width, height } = painted;
  if (context.canvas.width !== width || context.canvas.height !== height) {
    context.canvas.width = width;
    context.canvas.height = height;
  }
  const pixels = new Uint8ClampedArray(memory, address, 4 * width * height);
  context.putImageData(new ImageData(pixels, width, height), 0, 0);
  context.lineCap = context.lineJoin = "round";
  context.textBaseline = "middle";

  for (const { points, width, ink } of painted.figures) {
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    if (use(context, ink.shadow, ink, (width ?? 0) + 2)) context.stroke();
    use(context, ink.color, ink, width ?? 0);
    if (width === null) context.fill();
    else context.stroke();
  }
  for (const { text, at, align, size, angle, ink } of painted.texts) {
    context.translate(...at);
    context.rotate((angle * Math.PI) / 180);
    context.font = `${size * FONT_SHARE}px Arial, sans-serif`;
    context.textAlign = align;
    const lines = text.split("\n");
    for (const [row, line] of lines.entries()) {
      const y = (row - (lines.length - 1) / 2) * size;
      if (use(context, ink.shadow, ink, Math.max(2, size / 8))) context.strokeText(line, 0, y);
      use(context, ink.color, ink, 0);
      context.fillText(line, 0, y);
    }
    context.resetTransform();
  }
}

/** Sets the colour, opacity and line width to draw with. False if there is no colour. */
function use(
  context: OffscreenCanvasRenderingContext2D,
  color: string | null,
  ink: Ink,
  width: number,
): boolean {
  if (color === null) return false;
  context.fillStyle = context.strokeStyle = color;
  context.globalAlpha = ink.alpha;
  context.lineWidth = width;
  return true;
}
