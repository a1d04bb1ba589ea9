// The report's maps. One is live only while it is in sight, because a page has few WebGL contexts.
/* global MapView, canDraw, inflated, unpacked */

async function start() {
  const { deckGl, packs, maps } = JSON.parse(document.querySelector("#maps").textContent)
  if (!maps.length || !canDraw()) return
  const code = new Blob([await inflated(deckGl).arrayBuffer()], { type: "text/javascript" })
  await import(URL.createObjectURL(code))
  const layers = new Map(await Promise.all(Object.entries(packs).map(async ([id, pack]) => [id, await unpacked(id, pack)])))
  document.querySelectorAll(".map").forEach((root, at) => {
    const map = new MapView(root)
    map.show({ ...maps[at], link: at, scrolls: true }, (id) => layers.get(id))
    new IntersectionObserver((changes) => changes.at(-1).isIntersecting || map.rest()).observe(root)
  })
}

start()
