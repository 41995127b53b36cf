(query) => {
  const write = () => {
    const embedding = location.search.match(/\bembed(_options)?=[^&]*/g) ?? [];
    const search = [query, ...embedding].filter(Boolean).join("&");
    history.replaceState(history.state, "", location.pathname + (search && `?${search}`) + location.hash);
  };
  // Back keeps the experiment, so the older entry's query is out of date.
  window.onpopstate = write;
  write();
}
