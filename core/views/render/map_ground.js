// What lies under the data: the ground on a canvas of its own, so that no change of the data redraws it,
// or the online street map.
/* global deck, createDeck */

// A page has only 16 WebGL contexts, and deck.gl keeps its own until it is collected.
export function release(drawing) {
  const canvas = drawing?.getCanvas()
  drawing?.finalize()
  canvas?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext()
  canvas?.remove()
}

let mapLibre

// pydeck's bundle holds MapLibre but does not export it. A control is handed its map, and so its class.
function streetMapClass() {
  const mapStyle = `data:application/json,${JSON.stringify({ version: 8, sources: {}, layers: [] })}`
  return mapLibre ??= new Promise((resolve) => {
    const control = createDeck({ container: document.createElement("div"), jsonInput: { mapProvider: "maplibre", mapStyle } })
    control.onRemove = () => {}
    control.onAdd = (map) => {
      resolve(map.constructor)
      setTimeout(() => map.remove())
      return document.createElement("div")
    }
  })
}

export class Under {
  // `onStatus` hears whether the street map is "shown" or "failed".
  constructor(parent, onStatus) {
    Object.assign(this, { parent, onStatus, style: "", status: "" })
  }

  draw(layers, view) {
    this.view = view
    if (layers.length) this.deck ??= new deck.Deck({ parent: this.parent, viewState: view })
    this.deck?.setProps({ layers, viewState: view })
    this.streetMap?.jumpTo({ center: [view.longitude, view.latitude], zoom: view.zoom })
  }

  async useStyle(style) {
    if (style === this.style) return
    this.dropStreetMap()
    Object.assign(this, { style, status: "" })
    if (!style) return
    const StreetMap = await streetMapClass()
    if (style !== this.style || this.streetMap) return
    const container = Object.assign(document.createElement("div"), { className: "map-streets" })
    this.parent.prepend(container)
    const { longitude, latitude, zoom } = this.view
    const map = this.streetMap = new StreetMap({ container, style, center: [longitude, latitude], zoom, interactive: false, attributionControl: { compact: false } })
    const become = (status) => this.streetMap === map && this.status !== status && this.onStatus(this.status = status)
    // The ground stays until a tile has come. A missing icon or font is no reason to give up.
    map.on("data", (event) => event.tile && become("shown"))
    map.on("error", (event) => (event.sourceId || !map.getStyle()) && this.status !== "shown" && become("failed"))
    map.on("idle", () => this.status || become("failed"))
  }

  dropStreetMap() {
    const map = this.streetMap
    this.streetMap = null
    map?.remove()
    map?.getContainer().remove()
  }

  destroy() {
    this.style = ""
    this.dropStreetMap()
    release(this.deck)
  }
}
