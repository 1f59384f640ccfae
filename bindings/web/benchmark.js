/**
 * Runs the page's benchmark in headless Chromium, or the Chrome that CHROMIUM names, and prints it
 * in the JSON of benchmarks/latency.py. Run `build` first.
 *
 * A keystroke is one `suggest` call without taps, timed in the worker, for each of the first 400
 * characters of benchmarks/inputs. The core's caches are emptied first, and before each batch.
 */

import { readFileSync } from "node:fs";
import { start } from "./headless.js";

const { site, browser, stop } = await start();
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(600_000);
  await page.goto(site);
  await page.locator("#progress").waitFor({ state: "hidden" });
  await page.click("#run");
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#report")]);
  process.stdout.write(readFileSync(await file.path()));
} finally {
  await stop();
}
