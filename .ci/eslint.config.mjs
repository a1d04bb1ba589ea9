// The maps' files are joined into one module, so each names in a `global` comment what it takes from the others.
const BROWSER = `addEventListener atob Blob BroadcastChannel cancelAnimationFrame clearTimeout DecompressionStream
  devicePixelRatio document getComputedStyle history IntersectionObserver location matchMedia MutationObserver performance
  requestAnimationFrame ResizeObserver Response setTimeout URL window`
const RULES = `eqeqeq no-const-assign no-dupe-class-members no-dupe-keys no-redeclare no-shadow no-undef no-unreachable
  no-unsafe-optional-chaining no-unused-vars no-var prefer-const use-isnan`

const each = (words, value) => Object.fromEntries(words.split(/\s+/).map((word) => [word, value]))

export default [{ languageOptions: { globals: each(BROWSER, "readonly") }, rules: each(RULES, "error") }]
