// The online street map, which takes the ground's place once a tile has come.
/* global createDeck */

let mapLibre

// pydeck's bundle holds MapLibre but does not export it. A control is handed its map, and so its class.
function mapLibreMap() {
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

export class StreetMap {
  // `onStatus` hears when `status` has become "shown" or "failed".
  constructor(container, onStatus) {
    Object.assign(this, { container, onStatus, style: "", status: "" })
  }

  // With no style it asks for nothing.
  async draw(style, view) {
    this.view = view && { center: [view.longitude, view.latitude], zoom: view.zoom }
    if (style === this.style) return void this.map?.jumpTo(this.view)
    const old = this.map
    Object.assign(this, { style, status: "", map: null })
    old?.remove()
    const LibreMap = style && await mapLibreMap()
    if (!style || style !== this.style || this.map) return
    const map = this.map = new LibreMap({ container: this.container, style, ...this.view, interactive: false, attributionControl: { compact: false } })
    const become = (status) => this.map === map && this.status !== status && this.onStatus(this.status = status)
    map.on("data", (event) => event.tile?.state === "loaded" && become("shown"))
    // A missing icon or font is no reason to give up, nor is one tile among others that came.
    map.on("error", (event) => (event.sourceId || !map.getStyle()) && this.status !== "shown" && become("failed"))
    map.on("idle", () => this.status || become("failed"))
    // A tile that is not found raises no error and draws no frame, and only a frame can end in "idle".
    const nudge = () => {
      if (this.map !== map || this.status) return
      map.triggerRepaint()
      setTimeout(nudge, 500)
    }
    nudge()
  }
}
