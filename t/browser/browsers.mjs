// Starts a headless browser that is on PATH, or that $CHROMIUM or $FIREFOX names.
import {execFileSync} from "node:child_process";
import {createRequire} from "node:module";
import {join, resolve} from "node:path";
import {pathToFileURL} from "node:url";

const puppeteer = createRequire(join(process.env.DRIVER, "package.json"))("puppeteer-core");
const find = (...names) => execFileSync("bash", ["-c", "type -P \"$@\" || true", "-", ...names], {
                             encoding: "utf8"
                           }).split("\n")[0];

const settings = {
  chromium: () => ({
    executablePath: process.env.CHROMIUM || find("chromium", "chromium-browser"),
    args: [
      "--disable-gpu", "--disable-quic", "--disable-component-update",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])
    ],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: process.env.FIREFOX || find("firefox-esr", "firefox"),
  }),
};

export function launch(name) {
  const options = settings[name]();
  if (!options.executablePath) throw new Error(`${name} is not installed`);
  return puppeteer.launch(options);
}

export const addressOf = (file) => pathToFileURL(resolve(file)).href;
