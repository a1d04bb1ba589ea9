// A MapView as a Streamlit component. See maps.py.
/* global MapView, canDraw, unpacked */

const KEPT_LAYERS = 200
const PATIENCE_MS = 250

const layers = new Map() // by id, the least lately used first
const mounted = new WeakMap()
let deckGl

function loadDeckGl(path) {
  return deckGl ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: path, onload, onerror }))
  }).catch((error) => {
    deckGl = null
    throw error
  })
}

function held(id, pack) {
  const layer = layers.get(id) ?? (pack && unpacked(id, pack))
  layers.delete(id)
  if (layer) layers.set(id, layer)
  if (layers.size > KEPT_LAYERS) layers.delete(layers.keys().next().value)
  return layer
}

// The canvases stay, and so does a control that is being used.
function rewrite(root, markup) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: markup }).content
  for (const part of [".legend", ".map-credit", ".map-tools"]) {
    const [now, next] = [root.querySelector(part), fresh.querySelector(part)]
    const content = next.innerHTML
    if (now.written !== content) Object.assign(now, { innerHTML: content, written: content })
  }
}

function mount(parent, markup) {
  const root = parent.appendChild(Object.assign(document.createElement("div"), { className: "map", innerHTML: markup }))
  const map = new MapView(root)
  // Streamlit changes its theme by changing the app's class.
  const theme = new MutationObserver(() => map.draw())
  theme.observe(document.querySelector("[data-testid=stApp]"), { attributeFilter: ["class"] })
  if (!canDraw()) map.part("notice").textContent = "This browser cannot draw maps, because WebGL is off. Pictures can still be saved."
  return {
    map,
    unmount() {
      theme.disconnect()
      map.destroy()
      root.remove()
      mounted.delete(parent)
    },
  }
}

async function update(own, data) {
  const { map } = own
  const ids = ["under", "over", "names", "words"].flatMap((level) => data.map[level])
  const found = ids.map((id) => held(id, data.packs[id]))
  const [ready] = await Promise.all([Promise.all(found), canDraw() && loadDeckGl(data.deckGl)])
  if (own.data !== data || !map.root.isConnected) return
  rewrite(map.root, data.markup)
  map.show(data.map, (id) => ready[ids.indexOf(id)])
  requestAnimationFrame(() => { map.root.ariaBusy = own.data !== data })
  if (found.every(Boolean)) return
  // The ground is sent once, so it may have come with another map, or in a run that was cut short.
  await new Promise((resolve) => { setTimeout(resolve, ids.every((id) => layers.has(id)) ? 0 : PATIENCE_MS) })
  const missing = ids.filter((id) => !layers.has(id))
  if (own.data === data) await (missing.length ? map.tell("missing", missing) : update(own, data))
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, data.markup))
  const own = Object.assign(mounted.get(parentElement), { data })
  own.map.tell = setTriggerValue
  own.map.root.style.setProperty("--map-height", data.height)
  own.map.root.ariaBusy = true
  update(own, data)
  return () => own.data === data && own.unmount() // Streamlit also cleans up after a call that was overtaken
}
