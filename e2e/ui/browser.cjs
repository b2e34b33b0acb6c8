// One browser for a file of tests.
const assert = require("node:assert/strict");
const { after, before } = require("node:test");
const { chromium } = require("playwright-core");

let browser;
before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});
after(() => browser.close());

// Every visit also checks that the page reports no error, runs nothing foreign and asks nobody else for anything.
async function browse(url, { expectedError = /^$/, ...options }, steps) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const troubles = [];
  context.on("weberror", (error) => troubles.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && !expectedError.test(message.text()) && troubles.push(message.text()));
  context.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || troubles.push(request.url()));
  try {
    const page = await context.newPage();
    await page.goto(url);
    await steps(page);
    assert.equal(await page.evaluate(() => window.owned), undefined);
    assert.deepEqual(troubles, []);
  } finally {
    await context.close();
  }
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const follow = (page, name) => page.getByRole("link", { name }).first().click();

module.exports = { browse, follow, sees };
