// Uses the page as a person would. ui_test.go serves it, and says what the log holds.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { after, before, test } = require("node:test");
const { chromium } = require("playwright-core");

const { CHROMIUM, GARDEFOU, FULL_PAGE, EMPTY_PAGE, EMPTY_HOME } = process.env;
const hostileAsShown = String.raw`"'><img src=x onerror="window.owned=1"><script>window.owned=1</script>\u{1b}[2J\u{202e}gnp.exe`;
const views = { overview: ".tiles", runs: ".runs", decisions: ".timeline", "decisions&id=hostile": "#evidence pre" };

let browser;
before(async () => {
  browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});
after(() => browser.close());

// Every visit also checks that the page reports no error, runs nothing foreign and asks nobody else for anything.
function visit(name, { url = FULL_PAGE, expectedError = /^$/, ...options }, steps) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => message.type() === "error" && !expectedError.test(message.text()) && troubles.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || troubles.push(request.url()));
    await page.goto(url);
    await steps(page);
    assert.equal(await page.evaluate(() => window.owned), undefined);
    assert.deepEqual(troubles, []);
    await page.close();
  });
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const follow = (page, name) => page.getByRole("link", { name }).first().click();

async function open(page, view) {
  await page.goto(`${FULL_PAGE}#view=${view}`);
  await sees(page, views[view]);
}

visit("the overview leads to a denial's evidence", {}, async (page) => {
  await sees(page, ".tile", /Tool calls\s*122\s*in 2 runs/);
  await sees(page, ".step", /Tier 3.*120\s*98\.4%/);
  await sees(page, "tr", /Stage 2.*4,000\s*3,000\s*75\.0% of input/);
  await sees(page, "tr", /Decision in code\s*120\s*0\.4 ms/);
  await follow(page, /force-push/);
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
  await sees(page, ".pager", "122 decisions");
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

visit("an empty log says what to do, then follows the gate", { url: EMPTY_PAGE, expectedError: /ERR_INTERNET_DISCONNECTED/ }, async (page) => {
  await sees(page, ".empty", "gardefou doctor");
  const command = 'echo "<img src=x onerror=window.owned=1>"';
  const event = { hook_event_name: "PreToolUse", session_id: "live", cwd: EMPTY_HOME, tool_name: "Bash", tool_input: { command } };
  execFileSync(GARDEFOU, ["hook", "claude"], { env: { HOME: EMPTY_HOME }, input: JSON.stringify(event) });
  await sees(page, ".empty", "No model was called");
  await follow(page, /Tool calls/);
  await sees(page, ".entry", command);
  await page.context().setOffline(true);
  await sees(page, ".notice", "gardefou ui has stopped");
});
