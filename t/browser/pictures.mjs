// usage: node pictures.mjs PAGE[#ID] PICTURE WIDTHxHEIGHT...
import {addressOf, launch} from "./browsers.mjs";

const browser = await launch("chromium");
try {
  for (const args = process.argv.slice(2); args.length;) {
    const [[file, id], path, size] = [args.shift().split("#"), args.shift(), args.shift()];
    const [width, height] = size.split("x").map(Number);
    const page = await browser.newPage();
    await page.setViewport({width, height});
    await page.goto(addressOf(file) + (id ? `#${id}` : ""));
    await page.screenshot({path});
    await page.close();
  }
} finally {
  await browser.close();
}
