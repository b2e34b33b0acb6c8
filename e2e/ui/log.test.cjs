// Uses the page as a person would. ui_test.go serves it, and says what the log holds.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { browse, follow, sees } = require("./browser.cjs");

const { FULL_PAGE } = process.env;
const hostileAsShown = String.raw`"'><img src=x onerror="window.owned=1"><script>window.owned=1</script>\u{1b}[2J\u{202e}gnp.exe`;
const views = {
  overview: ".tiles", runs: ".runs", limits: ".project", undo: ".project", decisions: ".timeline", "decisions&id=hostile": "#evidence pre",
};

const visit = (name, options, steps) => test(name, () => browse(FULL_PAGE, options, steps));

async function open(page, view) {
  await page.goto(`${FULL_PAGE}#view=${view}`);
  await sees(page, views[view]);
}

visit("the overview leads to a denial's evidence", {}, async (page) => {
  await sees(page, ".tile", /Tool calls\s*143\s*in 3 runs/);
  await sees(page, ".step", /Tier 3.*136\s*94\.4%/);
  await sees(page, "tr", /Stage 2.*4,000\s*3,000\s*75\.0% of input/);
  await sees(page, "tr", /Decision in code\s*141\s*0\.4 ms/);
  await follow(page, /^force-push/);
  await sees(page, ".pager", /^1 decision$/);
  await follow(page, /make ship/);
  for (const text of ["It would rewrite main.", "default or release branch", "You forbade it.", "never force-push", "3,000 read"]) {
    await sees(page, "#evidence", text);
  }
  await page.reload();
  await sees(page, "#evidence", "gardefou explain pushed");
  await page.goBack();
  await page.locator("#evidence").waitFor({ state: "hidden" });
});

visit("hostile text stays text in every view", {}, async (page) => {
  for (const view of Object.keys(views)) {
    await open(page, view);
    await sees(page, "#panes", hostileAsShown);
    assert.equal(await page.locator("main img, main script").count(), 0);
    const text = await page.locator("main").textContent();
    assert.ok(!text.includes("\x1b") && !text.includes("\u202e"));
  }
  await page.locator("#evidence dd a").click();
  await sees(page, ".chip", hostileAsShown);
  await sees(page, ".pager", /^1 decision$/);
});

visit("runs, filters and pages", {}, async (page) => {
  await follow(page, "Runs");
  await sees(page, "tr", "Stopped the run");
  await follow(page, /monday/);
  await sees(page, ".pager", "121 decisions, page 1 of 3");
  await follow(page, "Older");
  await sees(page, ".pager", "page 2 of 3");
  await page.getByLabel("Period").selectOption("24h");
  await sees(page, ".pager", /^1 decision$/);
  await page.getByLabel("Verdict").selectOption("ask");
  await follow(page, "clear the filters");
  await sees(page, ".pager", "144 decisions");
  await page.getByLabel("Project").selectOption("/home/dev/shop");
  await sees(page, ".pager", "121 decisions");
});

visit("the keyboard is enough", {}, async (page) => {
  await sees(page, ".tiles");
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await sees(page, ".timeline");
  await sees(page, ":focus", "Decisions");
  for (const key of ["j", "j", "ArrowDown", "k"]) await page.keyboard.press(key);
  await sees(page, "#evidence", "It would rewrite main.");
  await page.keyboard.press("Escape");
  await page.locator("#evidence").waitFor({ state: "hidden" });
  await sees(page, ":focus", "make ship");
  await page.keyboard.type("/part119");
  await sees(page, ".pager", /^1 decision$/);
});

visit("a narrow window never scrolls sideways", { viewport: { width: 360, height: 700 } }, async (page) => {
  for (const view of Object.keys(views)) {
    await open(page, view);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
  }
  await follow(page, "Close");
  await sees(page, ":focus", hostileAsShown);
});

visit("the theme follows the system, then the button", { colorScheme: "dark" }, async (page) => {
  const red = () => page.evaluate(() => Number(getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)[0]));
  assert.ok((await red()) < 50);
  await page.getByLabel("Dark theme").click();
  await page.reload();
  assert.ok((await red()) > 200);
});

visit("a decision that is gone is explained", { expectedError: /404/ }, async (page) => {
  await page.goto(`${FULL_PAGE}#view=decisions&id=gone`);
  await sees(page, "#evidence", "may have been pruned");
});

visit("asks are ranked with denials, and every figure opens just what it counts", {}, async (page) => {
  await sees(page, ".ranked", /^unknown-program.*12 asked, 1 approved$/);
  await page.getByText("3 more rules").click();
  await sees(page, "details .ranked", "rule3");
  for (const [figure, decisions] of [[/^Breaker.*4 denied/, 4], [/^unknown-program/, 12], [/^Tool calls/, 143], [/^Risky 1 /, 1]]) {
    await follow(page, figure);
    await sees(page, ".pager", new RegExp(`^${decisions} decision`));
    await page.goBack();
  }
  await page.getByLabel("Verdict").selectOption("ask");
  await sees(page, ".tile", /Tool calls\s*12\s*in/);
  await follow(page, /^unknown-program/);
  await sees(page, ".pager", /^12 decisions$/);
});

visit("a page that was redrawn is the same as one that was loaded", {}, async (page) => {
  const shown = () => page.locator("#panes").textContent();
  for (const [from, to, was, sign] of [
    ["view=decisions", "view=decisions&page=2", "page 1 of 3", "page 2 of 3"],
    ["view=runs&host=codex", "view=runs", "1 run", "3 runs"],
    ["host=codex", "verdict=deny", "in 1 run", "in 3 runs"],
  ]) {
    await page.goto(`${FULL_PAGE}#${from}`);
    await sees(page, "#view", was);
    await page.goto(`${FULL_PAGE}#${to}`);
    await sees(page, "#view", sign);
    const redrawn = await shown();
    await page.reload();
    await sees(page, "#view", sign);
    assert.equal(redrawn, await shown());
  }
});

visit("projects of one name are told apart", {}, async (page) => {
  await follow(page, "Runs");
  await sees(page, "tr", /shop \(dev\)/);
  await sees(page, "tr", /shop \(client\).*19 of 20 denials/);
  await page.getByLabel("Project").selectOption({ label: "shop (client)" });
  await sees(page, ".pager", /^1 run$/);
});

for (const width of [390, 1280]) {
  visit(`evidence opens at its top, ${width} px wide`, { viewport: { width, height: 420 } }, async (page) => {
    const atTop = () => page.waitForFunction(() => {
      const { top } = document.querySelector("#evidence h2").getBoundingClientRect();
      return document.elementFromPoint(innerWidth - 80, top + 5)?.closest("#evidence header");
    });
    await open(page, "decisions");
    const row = page.locator(".entry", { hasText: "part110" });
    await row.scrollIntoViewIfNeeded();
    const place = await page.evaluate(() => scrollY);
    const { y } = await row.boundingBox();
    await row.click();
    await sees(page, "#evidence pre", "part110");
    assert.ok(width === 390 || Math.abs((await row.boundingBox()).y - y) < 2, "the row moved");
    await atTop();
    await page.locator("#evidence dd").last().scrollIntoViewIfNeeded();
    await page.keyboard.press("j");
    await sees(page, "#evidence pre", "part109");
    await atTop();
    await follow(page, "Close");
    await sees(page, "a:focus", "part109");
    assert.ok(width > 390 || Math.abs((await page.evaluate(() => scrollY)) - place) < 150);
  });
}

visit("Enter leads from the search to the evidence, and j over the end of a page", {}, async (page) => {
  await sees(page, ".tiles");
  await page.keyboard.type("/go test\n");
  await sees(page, "a:focus", "part119");
  await page.keyboard.press("Enter");
  await sees(page, "#evidence:focus", "part119");
  await page.locator(".entry", { hasText: "part70" }).click();
  await sees(page, "#evidence:focus", "part70");
  await page.keyboard.press("j");
  await sees(page, "a:focus", "part69");
  await sees(page, ".pager", "page 2 of 3");
  await page.keyboard.press("k");
  await sees(page, ".pager", "page 1 of 3");
  await page.keyboard.press("k");
  await sees(page, "#evidence pre", "part71");
  for (const key of ["Tab", "Tab"]) await page.keyboard.press(key);
  await sees(page, "#evidence :focus", "Close");
});

visit("any period in the address works, and Back undoes a search", { expectedError: /400/ }, async (page) => {
  for (const [since, label, found] of [["7d", "Last 7 days", 144], ["2h", "Last 2h", 2]]) {
    await page.goto(`${FULL_PAGE}#view=decisions&since=${since}`);
    await sees(page, ".pager", new RegExp(`^${found} decisions`));
    assert.equal(await page.locator("#since :checked").textContent(), label);
  }
  await page.goto(`${FULL_PAGE}#view=decisions&since=soon`);
  await page.reload();
  await sees(page, "#view", "use an age such as");
  await page.locator("#view a").click();
  await sees(page, ".pager", "144 decisions");
  await page.getByLabel("Search").fill("part11");
  await sees(page, ".pager", /^11 decisions/);
  await page.getByLabel("Search").fill("part119");
  await sees(page, ".pager", /^1 decision/);
  await page.goBack();
  await sees(page, ".pager", "144 decisions");
});
