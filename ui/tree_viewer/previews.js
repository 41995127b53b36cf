// Watches a slider and hands the viewer the drawing for the value under the handle. Streamlit
// itself reports a slider only on release, and repaints the tree together with the slower charts.

export default function ({ data }) {
  const { slider, family, positions, drawings } = JSON.parse(new TextDecoder().decode(data));
  const watch = new MutationObserver((changes) => {
    const label = document.querySelector(`.st-key-${slider} [data-testid=stSliderThumbValue]`);
    if (!changes.some((change) => label?.contains(change.target))) return;
    const drawing = drawings[positions[label.textContent]];
    document.dispatchEvent(new CustomEvent("dtree-preview", { detail: { family, drawing } }));
  });
  const sidebar = document.querySelector("[data-testid=stSidebar]") ?? document.body;
  watch.observe(sidebar, { subtree: true, characterData: true, childList: true });
  window.dtreePreviews?.disconnect();
  window.dtreePreviews = watch;
  return () => watch.disconnect();
}
