from playwright.sync_api import expect


def metric(page, label):
    box = page.get_by_test_id("stMetric").filter(has=page.get_by_text(label, exact=True))
    return box.get_by_test_id("stMetricValue")


def upload(page, text, name="loans.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def loans(job="job", employed="employed"):
    """Approved when employed and earning over 50, so two questions get every row right."""
    rows = [
        f"{i},{employed if i % 4 else 'none'},{income},{'yes' if i % 4 and income > 50 else 'no'}"
        for i, income in enumerate([20, 30, 70, 80, 90] * 20)
    ]
    return "\n".join([f"id,{job},income,approved", *rows])


def test_upload_then_move_max_depth_then_click_a_node(page):
    upload(page, loans())
    expect(page.get_by_text("IDs or free text: id.")).to_be_visible()
    expect(metric(page, "Leaves")).to_have_text("3")
    expect(metric(page, "Test accuracy")).to_have_text("100.0%")
    gains, nodes = page.locator(".st-key-chart_gains"), page.locator(".st-key-tree .node")
    expect(gains.locator(".ytick b, .ytick tspan").first).to_have_text("income")

    slider = page.locator(".st-key-knob_max_depth").get_by_role("slider")
    slider.press("Home")
    expect(metric(page, "Leaves")).to_have_text("2")
    expect(nodes).to_have_count(3)
    expect(metric(page, "Train accuracy")).not_to_have_text("100.0%")
    expect(page.locator(".st-key-chart_depth")).to_contain_text("now: 1")

    slider.press("End")
    expect(nodes).to_have_count(5)
    page.locator('.node[data-path="1"]').click()
    expect(page.get_by_text("Where income > 50")).to_be_visible()
    expect(gains.locator(".ytick tspan").first).to_have_text("job")

    upload(page, "", "empty.csv")
    expect(page.get_by_role("alert").filter(has_text="The file is empty")).to_be_visible()
    expect(page.get_by_text("Where income > 50")).to_be_visible()


def test_the_first_screen_holds_what_matters(page):
    tree, sidebar = page.locator(".st-key-tree"), page.get_by_test_id("stSidebar")
    charts = [page.locator(f".st-key-chart_{name}") for name in ("depth", "gains", "boundary")]
    controls = [sidebar.locator(f".st-key-{key}") for key in ("dataset", "file", "knob_max_depth")]
    expect(tree.locator(".node")).to_have_count(9)
    for part in (metric(page, "Test accuracy"), tree, charts[0], *controls):
        expect(part).to_be_in_viewport(ratio=0.99)
    for chart in charts:
        expect(chart).to_be_in_viewport(ratio=0.4)
    page.set_viewport_size({"width": 1920, "height": 1080})
    for part in (tree, *charts):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_markup_in_a_file_stays_text(page):
    job, employed = "**job** <i>$x$</i>", "![a](/a.png) :red[b] -> c"
    upload(page, loans(job, employed), "_a_ *b*.csv")
    expect(page.locator(".dt-body b")).to_have_text("_a_ *b*.csv.")
    page.locator('.node[data-path="1.0"]').click()
    expect(page.get_by_text(f"Where income > 50 and {job} = {employed}")).to_be_visible()
    expect(page.locator('img[src$="a.png"], .katex:not(.katex-display > *)')).to_have_count(0)


def test_the_home_page_also_answers_to_its_name(tab):
    tab.goto("/explore")
    expect(metric(tab, "Leaves")).to_have_text("5")
    expect(tab.get_by_role("dialog")).to_have_count(0)
