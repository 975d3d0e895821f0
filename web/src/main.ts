// Starts the page, and sees to the ways in which work comes and goes: the gallery, files, links and
// saved pages.

import { download, find } from "./dom";
import { include, includedAs, isScenario } from "./editor/includes";
import { ALWAYS, Pool, problemsOf } from "./engine/pool";
import type { Reference } from "./engine/reference";
import { type Arrival, acceptFiles } from "./panels/files";
import { setUpGallery } from "./panels/gallery";
import { complain, dismiss, notify } from "./panels/notice";
import { Playground } from "./playground";
import welcome from "./welcome.toml";
import { decompress } from "./work/gzip";
import { Link } from "./work/link";
import { pageWith, savedWork } from "./work/page";
import { fromBase64, newWork, type Work } from "./work/work";

const TOO_LONG = "This is too large to keep in a link. “Save as page” keeps all of it.";

const WELCOME: Work = {
  ...newWork("bridge.toml", welcome),
  pins: [{ path: "character.Troll.health", nth: 0, min: 10, max: 80, step: 1 }],
};

function fold(isFolded: boolean): void {
  document.body.classList.toggle("folded", isFolded);
  find("fold").textContent = isFolded ? "Show the rules" : "Hide the rules";
  find("fold").ariaExpanded = String(!isFolded);
}

class Page {
  private readonly playground: Playground;
  private readonly link = new Link(
    () => this.playground.work,
    () => complain(TOO_LONG),
  );

  constructor(
    private readonly pool: Pool,
    reference: Reference,
  ) {
    this.playground = new Playground(pool, reference, () => this.link.changed());
    const stem = () => this.playground.work.name.replace(/\.\w+$/, "");
    setUpGallery(reference.index.scenarios, async (name) => {
      await this.replace(newWork(`${name}.toml`, await pool.call(ALWAYS, "show", name)));
    });
    acceptFiles((files) => this.receive(files));
    find("save").onclick = () =>
      download(`${stem()}.html`, "text/html", pageWith(this.playground.work));
    find("download").onclick = () =>
      download(this.playground.work.name, "application/toml", this.playground.work.text);
    find("copy-link").onclick = () => this.copyLink();
    find("fold").onclick = () => fold(!document.body.classList.contains("folded"));
    find("trouble-show").onclick = () => {
      fold(false);
      this.playground.editor.goTo();
    };
    addEventListener("popstate", () => this.openAddress());
  }

  async openAddress(): Promise<void> {
    dismiss();
    const linked = await this.link.read().catch(() => {
      complain("This link is damaged, perhaps cut short on its way. Ask for it again.");
      return undefined;
    });
    this.playground.open(linked ?? savedWork() ?? WELCOME);
  }

  /** What was open stays behind the Back button, so no edit is lost. */
  private async replace(work: Work): Promise<void> {
    if (!(await this.link.write()) && !confirm(`${TOO_LONG} Leave it unsaved?`)) return;
    this.link.turnPage();
    this.playground.open(work);
    this.link.changed();
    notify(`Opened ${work.name}.`, { label: "Go back", run: () => history.back() });
  }

  /** A scenario replaces the one that is open. Any other file is for the scenario to include. */
  private async receive(arrivals: Arrival[]): Promise<void> {
    const isIncluded = ({ name }: Arrival) =>
      arrivals.some(({ text }) => includedAs(text ?? "", name));
    const main = arrivals.find((file) => isScenario(file.text ?? "") && !isIncluded(file));
    if (main?.text?.includes("\ufffd")) {
      const source = { version: -Date.now(), name: main.name, files: [main] };
      const problems = await this.pool.call(ALWAYS, "describe", source).then(() => [], problemsOf);
      const garbled = problems.find((problem) => problem.message.includes("UTF-8"));
      if (garbled) return complain(`${garbled.message}: ${garbled.help}.`);
    }
    if (main) {
      const work = newWork(main.name, main.text ?? "");
      const files = this.playground.work.files.filter(({ name }) => work.text.includes(name));
      await this.replace({ ...work, files });
    }
    for (const { name, bytes } of arrivals.filter((file) => file !== main)) {
      const { text, files } = this.playground.work;
      const texts = [text, ...arrivals.map((file) => file.text ?? "")];
      const known = texts.map((one) => includedAs(one, name)).find(Boolean);
      if (!known) include(this.playground.editor.view, name);
      const file = { name: known ?? name, bytes };
      this.playground.setFiles([...files.filter((old) => old.name !== file.name), file]);
    }
  }

  private async copyLink(): Promise<void> {
    if (!(await this.link.write())) return complain(TOO_LONG);
    const isLocal = location.protocol === "file:";
    const reach = isLocal ? " It points at this computer: to share, use “Save as page”." : "";
    try {
      await navigator.clipboard.writeText(location.href);
      notify(`The link is copied.${reach}`);
    } catch {
      notify(`The link is in the address bar: copy it from there.${reach}`);
    }
  }
}

async function start(): Promise<void> {
  fold(Boolean(savedWork()));
  const bytes = await decompress(fromBase64(find("engine").textContent)).arrayBuffer();
  const pool = new Pool(await WebAssembly.compile(bytes));
  await new Page(pool, await pool.call(ALWAYS, "reference")).openAddress();
}

start().catch((error) => complain(`The playground could not start in this browser (${error}).`));
