// A layer, from the pack that interactive.py makes of it to deck.gl's layers.
/* global deck */

const DIMMED = 0.16

export function inflated(base64) {
  const text = atob(base64)
  const bytes = new Uint8Array(text.length)
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at)
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")))
}

// A column that has one value throughout is sent as that value.
export const cell = (column, row) => (Array.isArray(column) ? column[row] : column)

export async function unpacked(id, base64) {
  const { steps, stepsADegree, lengths, rings, ...layer } = await inflated(base64).json()
  const vertices = new Float64Array(steps.length)
  for (let at = 0; at < steps.length; at++) vertices[at] = steps[at] + (vertices[at - 2] ?? 0)
  for (let at = 0; at < steps.length; at++) vertices[at] /= stepsADegree
  const shapes = []
  for (let part = 0, run = 0, end = 0; part < layer.count; part++) {
    const start = end
    const holeIndices = []
    for (let ring = 0; ring < cell(rings, part); ring++) {
      if (ring) holeIndices.push(end - start)
      end += 2 * cell(lengths, run++)
    }
    shapes.push({ positions: vertices.subarray(start, end), holeIndices })
  }
  return { ...layer, id, vertices, shapes }
}

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16))

// The function from a row to its red, green and blue.
export function painter({ scale, value }, { dark, missing }) {
  const stops = (dark && scale.dark.length ? scale.dark : scale.colours).map(channels)
  return (row) => {
    const at = cell(value, row)
    if (at === null) return channels(missing)
    if (!scale.domain) return stops[at]
    const [low, high] = scale.domain
    const along = Math.min(Math.max((at - low) / (high - low || 1), 0), 1) * (stops.length - 1)
    const [from, to] = [stops[Math.floor(along)], stops[Math.ceil(along)]]
    return from.map((channel, which) => channel + (to[which] - channel) * (along % 1))
  }
}

// How strongly a row shows, from 0 to 1, under the pointer, the legend and the film.
export function strength(layer, row, { lit, isolated, frame, levels }) {
  const [group, ownFrame] = [cell(layer.group, row), cell(layer.frame, row)]
  if (ownFrame >= 0) return Number(ownFrame === frame)
  if (group < 0) return 1
  if (isolated >= 0 && group !== isolated) return 0
  const level = frame < 0 ? 1 : 0.12 + 0.88 * (levels[frame][group] ?? 0)
  return lit >= 0 && group !== lit ? DIMMED * level : level
}

function middleOf({ positions }) {
  const count = Math.max(positions.length / 2 - 1, 1) // a ring ends where it began
  return [0, 1].map((axis) => positions.reduce((sum, at, n) => sum + at * (n % 2 === axis && n < 2 * count), 0) / count)
}

const moved = (shape, move) => ({ ...shape, positions: shape.positions.map(move) })

export function grown(shapes, factor) {
  return shapes.map((shape) => {
    const middle = middleOf(shape)
    return moved(shape, (at, n) => middle[n % 2] + (at - middle[n % 2]) * factor)
  })
}

// Each shape part of the way from the nearest of those before, so that a new centre splits from an old one.
export function between(before, shapes, share) {
  return shapes.map((shape) => {
    const [x, y] = middleOf(shape)
    const away = (other) => Math.hypot(middleOf(other)[0] - x, middleOf(other)[1] - y)
    const { positions } = before.reduce((best, other) => (away(other) < away(best) ? other : best))
    if (positions.length !== shape.positions.length) return shape
    return moved(shape, (at, n) => positions[n] + (at - positions[n]) * share)
  })
}

// deck.gl redoes only what `updateTriggers` says has changed.
export function deckLayer(layer, shapes, look) {
  const paint = painter(layer, look)
  const shown = (row) => strength(layer, row, look)
  const colour = (opacity) => (_, { index }) => [...paint(index), 255 * cell(opacity, index) * shown(index)]
  const size = (_, { index }) => cell(layer.size, index) * look.magnify
  const varies = layer.group !== -1 || layer.frame !== -1
  const changes = [look.dark, ...(varies ? [look.lit, look.isolated, look.frame] : [])]
  const sizes = look.magnify
  const common = {
    id: `${layer.mark} ${layer.name}`,
    data: shapes,
    source: layer,
    visible: !look.hidden.has(layer.name),
    pickable: layer.text !== "",
    positionFormat: "XY",
    updateTriggers: { getFillColor: changes, getLineColor: changes, getColor: changes, getRadius: sizes, getWidth: sizes, getLineWidth: sizes },
  }
  if (layer.mark === "lines") {
    const width = { getWidth: size, widthUnits: "pixels", jointRounded: true, capRounded: true }
    return new deck.PathLayer({ ...common, ...width, _pathType: "open", getPath: (shape) => shape.positions, getColor: colour(layer.opacity) })
  }
  const outline = { lineWidthUnits: "pixels", getFillColor: colour(layer.opacity) }
  if (layer.mark === "areas") {
    return new deck.PolygonLayer({ ...common, ...outline, getPolygon: (shape) => shape, stroked: layer.size !== 0, getLineWidth: size, getLineColor: colour(1) })
  }
  const radius = layer.metres ? { getRadius: 0.6 * layer.metres, radiusMinPixels: 2 } : { getRadius: size, radiusUnits: "pixels" }
  const ring = layer.mark === "rings" && {
    stroked: true,
    getFillColor: [0, 0, 0, 0],
    getLineColor: colour(layer.opacity),
    getLineWidth: (...row) => Math.min(Math.max(size(...row) / 3, 1), 3),
  }
  return new deck.ScatterplotLayer({ ...common, ...outline, ...radius, ...ring, getPosition: (shape) => shape.positions })
}
