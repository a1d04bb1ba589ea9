// What only the browser can do for the server. See browser.py.

const DOUBLE_CLICK_MS = 400
const DOUBLE_CLICK_PIXELS = 6
const BUTTONS = "[data-testid=stButton], [data-testid=stFormSubmitButton], .map-pin"
const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]

// After a first click the page moves, so the second of a double click would land on something else.
function ignoreSecondClicks() {
  let first = null
  const isSecond = (event) => first && (event.detail > 1 || (
    event.timeStamp - first.timeStamp < DOUBLE_CLICK_MS
    && Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_CLICK_PIXELS
  ))
  for (const type of CLICK_EVENTS) {
    addEventListener(type, (event) => {
      if (isSecond(event)) {
        event.stopImmediatePropagation()
      } else if (type === "click") {
        const guarded = event.target.closest(BUTTONS) && !event.target.closest("[class*=st-key-step]")
        first = guarded && event.detail ? event : null // the keyboard's clicks have no detail
      }
    }, { capture: true })
  }
}

// A server that was restarted knows nothing of this page, and would drop its next change.
function onReconnecting(act) {
  const app = document.querySelector("[data-testid=stApp]")
  const watcher = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && act())
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] })
  return watcher
}

function dropTokenFromAddress() {
  const address = new URL(location)
  if (!address.searchParams.has("token")) return
  address.searchParams.delete("token")
  history.replaceState(history.state, "", address)
}

export default function ({ data, setStateValue }) {
  if (!window.mobilens) {
    window.mobilens = { tabs: new BroadcastChannel("mobilens"), opening: data.opening }
    ignoreSecondClicks()
  }
  const { mobilens } = window
  document.cookie = data.cookie + (location.protocol === "https:" ? "; Secure" : "")
  dropTokenFromAddress()

  // Other tabs must not go on showing a project that was replaced or forgotten.
  if (mobilens.opening !== data.opening) mobilens.tabs.postMessage(mobilens.opening = data.opening)
  mobilens.tabs.onmessage = (message) => {
    if (message.data !== mobilens.opening) setStateValue("told", Date.now())
  }

  // Once the server starts afresh, tell it which project this page was showing.
  const watcher = onReconnecting(() => setStateValue("told", Date.now()))
  if (mobilens.tab !== data.tab && mobilens.project) setStateValue("earlier", mobilens.project)
  Object.assign(mobilens, { tab: data.tab, project: data.project })

  let timer
  const report = () => {
    const size = [window.innerWidth, window.innerHeight]
    if (size.some((pixels, axis) => Math.abs(pixels - data.size[axis]) > 40)) setStateValue("size", size)
  }
  const resized = () => { clearTimeout(timer); timer = setTimeout(report, 400) }
  report()
  window.addEventListener("resize", resized)
  return () => {
    window.removeEventListener("resize", resized)
    watcher.disconnect()
  }
}
