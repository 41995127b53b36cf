// Watches a slider and hands the viewer the drawing for the value under the handle. Streamlit
// itself reports a slider only on release, and repaints the tree together with the slower charts.

export default function ({ data }) {
  const { slider, family, positions, drawings } = JSON.parse(new TextDecoder().decode(data));
  const label = () => document.querySelector(`.st-key-${slider} [data-testid=stSliderThumbValue]`);
  const isHeld = () => document.querySelector(`.st-key-${slider}:is(:active, :has([data-dragging]))`);
  const show = (held) => {
    const drawing = drawings[positions[label()?.textContent]];
    // Past the last preview, that one stays until release, or the tree would seem to shrink.
    if (!drawing && held) return;
    const detail = { family, drawing, held };
    document.dispatchEvent(new CustomEvent("dtree-preview", { detail }));
  };
  const watch = new MutationObserver((changes) => {
    if (changes.some((change) => label()?.contains(change.target))) show(isHeld());
  });
  const sidebar = document.querySelector("[data-testid=stSidebar]") ?? document.body;
  watch.observe(sidebar, { subtree: true, characterData: true, childList: true });
  const listening = new AbortController();
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => show(false), { capture: true, signal: listening.signal });
  }
  window.stopDtreePreviews?.();
  window.stopDtreePreviews = () => {
    watch.disconnect();
    listening.abort();
  };
  return window.stopDtreePreviews;
}
