// Shapes and pieces on a canvas whose unit is one cell.

import { boxOf } from "../model/grid.js";
import { body, ornaments } from "./costume.js";
import { FONT_SIZE } from "./look.js";

// In device pixels.
const SMALLEST_ORNAMENT = 14;
const LARGEST_SPRITE = 300;

const paths = new WeakMap();

export function paintShape(context, shape, colors) {
  const { text, at, size, scale = size ? size / FONT_SIZE : 1, fill, stroke, width, dash } = shape;
  if (!paths.has(shape)) paths.set(shape, new Path2D(shape.path));
  context.save();
  context.transform(scale, 0, 0, scale, at?.col ?? 0, at?.row ?? 0);
  context.globalAlpha = shape.opacity ?? 1;
  context.fillStyle = context.strokeStyle = colors[fill ?? stroke];
  if (text) {
    Object.assign(context, {
      font: `bold ${FONT_SIZE}px system-ui`,
      textAlign: "center",
      textBaseline: "middle",
    });
    context.fillText(text, 0, 0);
  } else if (fill) {
    context.fill(paths.get(shape));
  } else {
    Object.assign(context, { lineWidth: width, lineCap: "round", lineJoin: "round" });
    context.setLineDash(dash ? [dash] : []);
    context.stroke(paths.get(shape));
  }
  context.restore();
}

/** Paints pieces at one scale, each small kind from a sprite that is drawn only once. */
export class Brush {
  #costumes = new Map();
  #colors;

  /** `cell` is in device pixels. */
  constructor(cell, colors) {
    this.cell = cell;
    this.#colors = colors;
  }

  paint(context, kind, { row, col }) {
    if (!this.#costumes.has(kind)) this.#costumes.set(kind, this.#costume(kind));
    const { shapes, sprite } = this.#costumes.get(kind);
    const { left, height, width } = boxOf(kind);
    if (sprite) context.drawImage(sprite, col + left, row, width, height);
    else this.#draw(context, shapes, row, col);
  }

  #costume(kind) {
    const isRoomy = Math.min(kind.patch.height, kind.patch.width) * this.cell >= SMALLEST_ORNAMENT;
    const shapes = [...body(kind), ...(isRoomy ? ornaments(kind) : [])];
    const { left, height, width } = boxOf(kind);
    if (Math.max(height, width) * this.cell > LARGEST_SPRITE) return { shapes };
    const sprite = document.createElement("canvas");
    [sprite.height, sprite.width] = [height, width].map((side) => Math.ceil(side * this.cell));
    const context = sprite.getContext("2d");
    context.scale(sprite.width / width, sprite.height / height);
    this.#draw(context, shapes, 0, -left);
    return { sprite };
  }

  #draw(context, shapes, row, col) {
    context.save();
    context.translate(col, row);
    for (const shape of shapes) paintShape(context, shape, this.#colors);
    context.restore();
  }
}
