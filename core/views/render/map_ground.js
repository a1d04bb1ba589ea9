// The ground, on a plain canvas of its own. No change of the data redraws it, and 100,000 streets take a
// fraction of the time that WebGL needs for them where there is no GPU.
/* global cell, painter */

const OVERSCAN = 0.2
const QUICK_MS = 12
const REST_MS = 120
const SHAPES_A_STROKE = 100

const northing = (lat) => Math.asinh(Math.tan(Math.min(Math.max(lat, -85), 85) * Math.PI / 180)) * 180 / Math.PI
const pixelsADegree = (zoom) => 512 * 2 ** zoom / 360

// Mercator's y for each vertex, and each shape's box.
function flattened({ shapes, vertices }) {
  const flat = vertices.map((at, n) => (n % 2 ? northing(at) : at))
  const boxes = new Float64Array(4 * shapes.length)
  shapes.forEach(({ positions }, shape) => {
    const start = positions.byteOffset / 8
    boxes.set([Infinity, Infinity, -Infinity, -Infinity], 4 * shape)
    for (let n = start; n < start + positions.length; n++) {
      const low = 4 * shape + n % 2
      boxes[low] = Math.min(boxes[low], flat[n])
      boxes[low + 2] = Math.max(boxes[low + 2], flat[n])
    }
  })
  return { flat, boxes }
}

// A layer of the ground has one style throughout.
function paintLayer(pen, layer, { west, north, east, south, scale, metersPerPixel }, look) {
  const { flat, boxes } = layer.flattened ??= flattened(layer)
  const size = Math.max(cell(layer.size, 0) * look.magnify, layer.metres / metersPerPixel)
  const colour = `rgb(${painter(layer, look)(0)}, ${cell(layer.opacity, 0)})`
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: layer.mark === "rings" ? 1 : size, lineJoin: "round" })
  const finish = () => {
    if (layer.mark === "areas") pen.fill("evenodd")
    else pen.stroke()
    pen.beginPath()
  }
  let drawn = 0
  layer.shapes.forEach(({ positions, holeIndices }, shape) => {
    if (boxes[4 * shape] > east || boxes[4 * shape + 1] > north || boxes[4 * shape + 2] < west || boxes[4 * shape + 3] < south) return
    const start = positions.byteOffset / 8
    for (let n = 0, hole = 0, lastX = 0, lastY = 0; n < positions.length; n += 2) {
      const x = (flat[start + n] - west) * scale
      const y = (north - flat[start + n + 1]) * scale
      const begins = n === 0 || (n === holeIndices[hole] && ++hole)
      if (layer.mark === "rings") {
        pen.moveTo(x + size, y)
        pen.arc(x, y, size, 0, 7)
      } else if (begins) pen.moveTo(lastX = x, lastY = y)
      else if (Math.abs(x - lastX) + Math.abs(y - lastY) > 1 || n === positions.length - 2) pen.lineTo(lastX = x, lastY = y)
    }
    if (layer.mark === "areas" || ++drawn % SHAPES_A_STROKE === 0) finish()
  })
  finish()
}

export class Ground {
  constructor(canvas) {
    Object.assign(this, { canvas, took: 0 })
  }

  // While the view moves, a slow ground's last picture is stretched over it, and is painted afresh at rest.
  draw(layers, viewport, look) {
    const content = JSON.stringify([layers.map(({ id }) => id), look.dark, look.magnify, [...look.hidden]])
    const view = ["longitude", "latitude", "zoom", "width", "height"].map((name) => viewport[name]).join()
    if (content === this.content && view === this.view) return
    const stretch = content === this.content && this.took > QUICK_MS
    Object.assign(this, { content, view })
    clearTimeout(this.resting)
    if (stretch) this.resting = setTimeout(() => this.paint(layers, viewport, look), REST_MS)
    else this.paint(layers, viewport, look)
    this.place(viewport)
  }

  paint(layers, viewport, look) {
    const started = performance.now()
    const { longitude, latitude, zoom, metersPerPixel } = viewport
    const scale = pixelsADegree(zoom)
    const [width, height] = [viewport.width, viewport.height].map((side) => side + 2 * Math.round(OVERSCAN * side))
    const [west, north] = [longitude - width / 2 / scale, northing(latitude) + height / 2 / scale]
    this.painted = { west, north, east: west + width / scale, south: north - height / scale, scale, metersPerPixel }
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio })
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` })
    const pen = this.canvas.getContext("2d", { willReadFrequently: true }) // in memory, where lines are quick
    pen.scale(devicePixelRatio, devicePixelRatio)
    for (const layer of layers) if (!look.hidden.has(layer.name) && zoom >= (layer.zoom ?? 0)) paintLayer(pen, layer, this.painted, look)
    pen.getImageData(0, 0, 1, 1) // which waits for the painting
    this.took = performance.now() - started
    this.place(viewport)
  }

  place({ longitude, latitude, zoom, width, height }) {
    const [{ west, north, scale }, now] = [this.painted, pixelsADegree(zoom)]
    const [x, y] = [(west - longitude) * now + width / 2, (northing(latitude) - north) * now + height / 2]
    this.canvas.style.transform = `translate(${x}px, ${y}px) scale(${now / scale})`
  }
}
