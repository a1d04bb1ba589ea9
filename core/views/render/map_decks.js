// Decks pass from map to map, because a new one compiles its shaders, which takes seconds with no GPU.
/* global deck */

const SPARE_DECKS = 2 // a page has only 16 WebGL contexts

const spare = []
let webGL

const lose = (canvas) => canvas?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext()

export function canDraw() {
  if (webGL === undefined) {
    const canvas = document.createElement("canvas")
    webGL = Boolean(canvas.getContext("webgl2"))
    lose(canvas)
  }
  return webGL
}

// It is hidden until it has drawn, so that no other map's marks show on it.
export function takeDeck(parent, props) {
  const taken = spare.pop()
  const holder = parent.appendChild(taken?.props.parent ?? document.createElement("div"))
  holder.style.visibility = "hidden"
  const own = { ...props, onAfterRender: () => {
    holder.style.visibility = ""
    props.onAfterRender()
  } }
  taken?.setProps(own)
  return taken ?? new deck.Deck({ parent: holder, ...own })
}

export function giveBack(taken) {
  const canvas = taken.getCanvas()
  taken.props.parent.remove()
  if (spare.length < SPARE_DECKS && canvas) return void spare.push(taken)
  taken.finalize()
  lose(canvas) // deck.gl would keep its context
}
