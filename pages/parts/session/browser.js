// What only the browser can do for the server. See browser.py.

const DOUBLE_CLICK_MS = 400
const DOUBLE_CLICK_PIXELS = 6
const BUTTONS = "[data-testid=stButton], [data-testid=stFormSubmitButton]"

// After a first click the page moves, so the second of a double click would land on another button.
function ignoreSecondClicks() {
  let last = { timeStamp: -Infinity }
  addEventListener("click", (event) => {
    if (!event.detail) return // from the keyboard
    const near = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_CLICK_PIXELS
    const second = event.detail > 1 || (near && event.timeStamp - last.timeStamp < DOUBLE_CLICK_MS)
    last = event
    if (second && event.target.closest(BUTTONS) && !event.target.closest("[class*=st-key-step]")) event.stopPropagation()
  }, { capture: true })
}

function dropTokenFromAddress() {
  const address = new URL(location)
  if (!address.searchParams.has("token")) return
  address.searchParams.delete("token")
  history.replaceState(history.state, "", address)
}

export default function ({ data, setStateValue }) {
  if (!window.mobilens) {
    window.mobilens = { tabs: new BroadcastChannel("mobilens"), project: data.project }
    ignoreSecondClicks()
  }
  const { mobilens } = window
  document.cookie = data.cookie + (location.protocol === "https:" ? "; Secure" : "")
  dropTokenFromAddress()

  // Other tabs must not go on showing a project that was replaced or forgotten.
  if (mobilens.project !== data.project) mobilens.tabs.postMessage(mobilens.project = data.project)
  mobilens.tabs.onmessage = (message) => {
    if (message.data !== mobilens.project) setStateValue("told", Date.now())
  }

  let timer
  const report = () => {
    const size = [window.innerWidth, window.innerHeight]
    if (size.some((pixels, axis) => Math.abs(pixels - data.size[axis]) > 40)) setStateValue("size", size)
  }
  const resized = () => { clearTimeout(timer); timer = setTimeout(report, 400) }
  report()
  window.addEventListener("resize", resized)
  return () => window.removeEventListener("resize", resized)
}
