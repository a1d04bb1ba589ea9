// The one interactive map of pages, slides and reports. interactive.py writes its markup and its description.
/* global deck, cell, painter, strength, grown, between, deckLayer, Ground, StreetMap, canDraw, takeDeck, giveBack */

const GLIDE_MS = 600
const FRAME_MS = 650
const BASE_FONT = 14

// By link: the middle, and the zoom beyond each map's own fit, so that maps of any size can move together.
const views = new Map()
const maps = new Set()

export class MapView {
  // `tell` hears of a "pick", a "pin" and a finished "growth".
  constructor(root, tell = () => {}) {
    Object.assign(this, { root, tell, layers: { under: [], over: [], names: [], words: [] }, shapes: new Map(), tags: new Map() })
    this.look = { lit: -1, isolated: -1, frame: -1, hidden: new Set() }
    this.frame = this.part("frame")
    this.ground = new Ground(this.part("under canvas"))
    this.streetMap = new StreetMap(this.part("streets"), () => this.draw())
    const keyAt = (event) => event.target.closest("[data-group]")?.dataset.group ?? -1
    root.onclick = (event) => this.act(event.target.closest("button")?.dataset ?? {})
    root.oninput = ({ target }) => (target.closest(".map-film") ? this.showFrame(Number(target.value), false) : this.grow(Number(target.value)))
    this.part("side").onpointerover = (event) => this.light(Number(keyAt(event)))
    this.part("side").onpointerleave = this.frame.onpointerleave = () => this.light(-1)
    this.frame.addEventListener("wheel", (event) => {
      if (this.description?.scrolls && !event.ctrlKey && !document.fullscreenElement) event.stopPropagation()
    }, { capture: true, passive: true })
    // A map out of sight is not drawn until it comes back.
    this.watchers = [new ResizeObserver(() => this.draw()), new IntersectionObserver((changes) => {
      this.inSight = changes.at(-1).isIntersecting
      this.draw()
    })]
    for (const watcher of this.watchers) watcher.observe(this.frame)
    maps.add(this)
  }

  part(name) {
    return this.root.querySelector(`.map-${name}`)
  }

  // `find` gives the layer of an id.
  show(description, find) {
    const before = this.description
    const same = before?.link === description.link
    const gliding = () => this.layers.over.filter(({ motion }) => motion === "glides").map(({ id }) => id).join()
    const glided = gliding()
    this.description = description
    this.layers = Object.fromEntries(Object.keys(this.layers).map((level) => [level, description[level].map(find).filter(Boolean)]))
    if (!same || glided !== gliding()) {
      this.before = new Map(same && !matchMedia("(prefers-reduced-motion)").matches ? this.shapes : [])
      this.since = performance.now()
    }
    if (!same || before.growth?.percent !== description.growth?.percent) this.percent = this.unsent ? this.percent : description.growth?.percent
    if (!same) this.look.hidden = new Set(description.hidden)
    // At another rank a mobilicity has another number, but keeps its colour.
    const keys = [...this.root.querySelectorAll("[data-group]")].map(({ dataset }) => dataset)
    this.isolate(keys.find(({ group, colour }) => (same ? colour === this.isolatedColour : Number(group) === description.isolated)))
    if (!same || !(this.look.frame < description.film?.frames.length)) this.showFrame(-1, false)
    else this.draw()
  }

  // Until this, and after `rest`, the map holds no deck.
  wake() {
    const rowOf = ({ layer, index }) => (layer && strength(layer.props.source, index, this.look) ? (name) => cell(layer.props.source[name], index) : () => undefined)
    this.over = takeDeck(this.part("over"), {
      controller: { dragRotate: false, touchRotate: false, inertia: false, keyboard: !this.description.keysTaken },
      touchAction: this.description.scrolls ? "pan-y" : "none",
      pickingRadius: 3,
      onViewStateChange: ({ viewState, interactionState }) => Object.values(interactionState).some(Boolean) && void this.moveTo(viewState),
      onHover: (found) => this.light(rowOf(found)("group") ?? -1),
      onClick: (found) => rowOf(found)("key") && this.tell("pick", rowOf(found)("key")),
      getTooltip: (found) => rowOf(found)("text") && { text: rowOf(found)("text"), className: "map-tip", style: { color: "", backgroundColor: "", padding: "" } },
      onAfterRender: () => { this.root.dataset.drawn = this.drawing },
    })
    this.root.classList.add("map-awake")
  }

  rest() {
    if (this.over) giveBack(this.over)
    this.over = null
    this.streetMap.draw("")
    this.root.classList.remove("map-awake")
  }

  destroy() {
    this.rest()
    for (const watcher of this.watchers) watcher.disconnect()
    clearTimeout(this.playing)
    maps.delete(this)
  }

  fitted([west, south, east, north]) {
    const { clientWidth: width, clientHeight: height } = this.frame
    return new deck.WebMercatorViewport({ width, height }).fitBounds([[west, south], [east, north]], { maxZoom: 19 })
  }

  get viewport() {
    const { link, fit, view } = this.description
    const own = views.get(link)
    const { longitude, latitude, zoom, width, height } = this.fitted(own === undefined && view ? view : fit)
    return new deck.WebMercatorViewport({ longitude, latitude, ...own, zoom: zoom + (own?.closer ?? 0), width, height })
  }

  moveTo(view) {
    const { link, fit } = this.description
    const closer = view && Math.min(Math.max(view.zoom, 0), 19) - this.fitted(fit).zoom
    // deck.gl would leave the map on the far side of the 180th meridian.
    const longitude = view && view.longitude - 360 * Math.round((view.longitude - fit[0]) / 360)
    views.set(link, view && { longitude, latitude: view.latitude, closer })
    for (const map of maps) if (map.description?.link === link) map.draw()
  }

  isolate(key) {
    this.look.isolated = Number(key?.group ?? -1)
    this.isolatedColour = key?.colour
  }

  act({ do: action, group, colour, layers }) {
    const { look } = this
    if (group) this.isolate(look.isolated === Number(group) ? null : { group, colour })
    for (const name of layers ? JSON.parse(layers) : []) if (!look.hidden.delete(name)) look.hidden.add(name)
    if (action === "play") return this.showFrame(this.playing ? look.frame : Math.max(look.frame, 0), !this.playing)
    if (action === "pin") return this.tell("pin", this.seen())
    if (action === "full") return document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen()
    if (this.over && action) return this.moveTo(action === "fit" ? null : { ...this.viewport, zoom: this.viewport.zoom + (action === "in" ? 1 : -1) })
    return this.draw()
  }

  seen() {
    const { link, view } = this.description
    const bounds = this.over && views.get(link) ? this.viewport.getBounds() : views.has(link) ? null : view
    return { view: bounds, hidden: [...this.look.hidden], isolated: this.look.isolated }
  }

  light(group) {
    if (group === this.look.lit) return
    this.look.lit = group
    this.draw()
  }

  grow(percent) {
    this.percent = percent
    clearTimeout(this.unsent)
    this.unsent = setTimeout(() => {
      this.unsent = null
      this.tell("growth", percent)
    }, 400)
    this.draw()
  }

  // Frame -1 is the whole, where a film that has run to its end returns.
  showFrame(frame, play) {
    clearTimeout(this.playing)
    this.look.frame = frame < this.description.film?.frames.length ? frame : -1
    this.playing = play && this.look.frame >= 0 && setTimeout(() => this.showFrame(frame + 1, true), FRAME_MS)
    this.draw()
  }

  draw() {
    if (!this.description || !this.frame.clientWidth) return
    const { look, description } = this
    const style = getComputedStyle(this.root)
    Object.assign(look, { dark: style.colorScheme === "dark", magnify: parseFloat(style.fontSize) / BASE_FONT, missing: description.missing, levels: description.film?.levels })
    this.drawControls()
    if (!this.inSight || !canDraw()) return
    if (!this.over) this.wake()
    const viewport = this.viewport
    const view = { longitude: viewport.longitude, latitude: viewport.latitude, zoom: viewport.zoom }
    const share = Math.min((performance.now() - this.since) / GLIDE_MS, 1)
    const drawn = (layer) => deckLayer(layer, this.shapesOf(layer, share), look)
    this.streetMap.draw(description.streetMap?.[look.dark ? "dark" : "light"] ?? "", view)
    const status = this.root.dataset.streetMap = this.streetMap.status
    const online = status === "shown"
    this.part("notice").textContent = status === "failed" ? "The street map could not be loaded, so this is the offline one." : ""
    this.ground.draw(this.layers.under.filter(({ name }) => !(online && name.startsWith("ground"))), viewport, look)
    this.drawing = description.over.join()
    this.over.setProps({ layers: this.layers.over.map(drawn), viewState: view })
    Object.assign(this.over.getCanvas() ?? {}, { role: "img", ariaLabel: description.alt })
    this.drawWords(viewport, share, online ? [] : this.layers.names)
    this.drawScale(viewport)
    this.root.dataset.view = JSON.stringify(view)
    cancelAnimationFrame(this.next)
    if (share < 1 && this.before.size) this.next = requestAnimationFrame(() => this.draw())
  }

  shapesOf(layer, share) {
    if (!layer.motion) return layer.shapes
    const { growth } = this.description
    const factor = layer.motion === "grows" && growth ? Math.sqrt(this.percent / growth.percent) : 1
    let shapes = factor === 1 ? layer.shapes : grown(layer.shapes, factor)
    if (share < 1 && this.before.has(layer.name)) shapes = between(this.before.get(layer.name), shapes, share * share * (3 - 2 * share))
    this.shapes.set(layer.name, shapes)
    return shapes
  }

  drawControls() {
    const { look, description: { film, growth } } = this
    for (const key of this.root.querySelectorAll(".legend button")) {
      const group = Number(key.dataset.group ?? -1)
      const off = group < 0 ? look.hidden.has(JSON.parse(key.dataset.layers)[0]) : look.isolated >= 0 && group !== look.isolated
      key.ariaPressed = group < 0 ? !off : group === look.isolated
      key.className = off ? "off" : group >= 0 && group === look.lit ? "lit" : ""
    }
    this.part("moment").textContent = film?.frames[look.frame] ?? ""
    if (film) {
      this.part("film input").value = look.frame
      this.part("film button").ariaPressed = Boolean(this.playing)
    }
    if (growth) {
      this.part("grow input").value = this.percent
      this.part("grow output").value = `${Math.round(100 * growth.inside[this.percent])}% inside`
    }
  }

  // Words are HTML, which the browser sets in any script. Each has the zoom from which there is room for it.
  drawWords(viewport, share, names) {
    const { look, description } = this
    const zoom = viewport.zoom - Math.log2(look.magnify)
    const tags = new Map()
    for (const layer of [...names, ...this.layers.words].filter(({ name }) => !look.hidden.has(name))) {
      const isGround = names.includes(layer)
      const paint = painter(layer, look)
      this.shapesOf(layer, share).forEach(({ positions: [lon, lat] }, row) => {
        if (zoom < ((isGround && description.namesLater[row]) || cell(layer.zoom, row))) return
        const [size, half, right, down] = ["size", "half", "right", "down"].map((name) => cell(layer[name], row) * look.magnify)
        const [x, y] = viewport.project([lon, lat]).map((at, axis) => at + (axis ? down : right))
        const whole = isGround || layer.mark === "names"
        const [side, top, foot] = whole ? [half, size, (isGround ? 3 : 1) * size] : [0, 0, 0]
        if (x < side || x > viewport.width - side || y < top || y > viewport.height - foot) return
        const id = `${layer.name} ${row}`
        const tag = this.tags.get(id) ?? this.part("words").appendChild(document.createElement("span"))
        Object.assign(tag, { textContent: cell(layer.text, row), className: isGround ? "map-place" : `map-${layer.mark}` })
        const colour = layer.mark === "names" ? "" : `color: rgb(${paint(row)})`
        tag.style.cssText = `translate: ${x}px ${y}px; font-size: ${size}px; opacity: ${strength(layer, row, look)}; ${colour}`
        tags.set(id, tag)
      })
    }
    for (const [id, tag] of this.tags) if (!tags.has(id)) tag.remove()
    this.tags = tags
  }

  // 1, 2 or 5 times a power of ten, true in the middle of the map.
  drawScale({ metersPerPixel }) {
    const most = this.description.scalePixels * this.look.magnify * metersPerPixel
    const metres = [5, 2, 1].map((step) => step * 10 ** Math.floor(Math.log10(most))).find((each) => each <= most)
    this.part("scale").textContent = metres < 1000 ? `${metres} m` : `${(metres / 1000).toLocaleString("en")} km`
    this.part("scale").style.width = `${metres / metersPerPixel}px`
  }
}
