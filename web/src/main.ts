// Starts the page, and sees to the ways in which work comes and goes: the gallery, files, links and
// saved pages.

import { download, find } from "./dom";
import { ALWAYS, Pool } from "./engine/pool";
import type { Reference } from "./engine/reference";
import { type HeldFile, versionOf } from "./engine/source";
import { acceptFiles } from "./files/arrivals";
import { downloadRules, stemOf } from "./files/download";
import { type Dropped, sortOut } from "./files/scenarios";
import { setUpGallery } from "./panels/gallery";
import { complain, dismiss, notify } from "./panels/notice";
import { Playground } from "./playground";
import welcome from "./welcome.toml";
import { decompress } from "./work/gzip";
import { Elsewhere, Link, prepare } from "./work/link";
import { EDITION, pageWith, savedWork } from "./work/page";
import { fromBase64, isSame, newWork, type Work } from "./work/work";

const TOO_LONG = "This is too large to keep in a link. “Save as page” keeps all of it.";
const DAMAGED = "This link is damaged, perhaps cut short on its way. Ask for it again.";
const ELSEWHERE =
  "This was too large for a link, and is only in the browser that made it. Ask for a saved page.";

const WELCOME: Work = {
  ...newWork("bridge.toml", welcome),
  pins: [{ path: "character.Troll.health", nth: 0, min: 10, max: 80, step: 1 }],
};

const GO_BACK = { label: "Go back", run: () => history.back() };

function fold(isFolded: boolean): void {
  document.body.classList.toggle("folded", isFolded);
  find("fold").textContent = isFolded ? "Show the rules" : "Hide the rules";
  find("fold").ariaExpanded = String(!isFolded);
}

class Page {
  private readonly playground: Playground;
  private readonly link = new Link(
    () => this.playground.work,
    EDITION,
    () => complain(TOO_LONG),
  );

  constructor(
    pool: Pool,
    reference: Reference,
    private readonly saved: Work | undefined,
  ) {
    this.playground = new Playground(pool, reference, () => this.changed());
    setUpGallery(reference.index.scenarios, async (name) => {
      await this.replace(newWork(`${name}.toml`, await pool.call(ALWAYS, "show", name)));
    });
    acceptFiles((files) => this.receive(files));
    find("save").onclick = () =>
      download(`${stemOf(this.playground.work)}.html`, "text/html", pageWith(this.playground.work));
    find("download").onclick = () => downloadRules(this.playground.work);
    find("copy-link").onclick = () => this.copyLink();
    find("restore").onclick = () => saved && this.replace(saved, "These are the author's numbers.");
    find("fold").onclick = () => fold(!document.body.classList.contains("folded"));
    find("trouble-show").onclick = () => {
      fold(false);
      this.playground.editor.goTo();
    };
    addEventListener("popstate", () => this.openAddress(false));
  }

  /** `isFirst` if the page has just loaded, when its file may be newer than what the address holds. */
  async openAddress(isFirst: boolean): Promise<void> {
    dismiss();
    const linked = await this.link.read(isFirst).catch((error) => {
      complain(error instanceof Elsewhere ? ELSEWHERE : DAMAGED);
      return undefined;
    });
    const isOutdated = this.saved && linked?.edition !== undefined && linked.edition !== EDITION;
    if (isOutdated && isFirst && !isSame(linked.work, this.saved)) {
      this.link.turnPage();
      this.open(this.saved);
      notify("This page was saved again, and has opened on its new scenario.", GO_BACK);
    } else this.open(linked?.work ?? this.saved ?? WELCOME);
    if (isOutdated) this.link.changed();
    const lost = linked?.lost.join(", ");
    if (lost) complain(`This browser no longer has ${lost}: drop it on the page again.`);
  }

  private open(work: Work): void {
    this.playground.open(work);
    this.offerToRestore();
  }

  private changed(): void {
    this.link.changed();
    this.offerToRestore();
  }

  private offerToRestore(): void {
    find("restore").hidden = !this.saved || isSame(this.playground.work, this.saved);
  }

  /** What was open stays behind the Back button, so no edit is lost. False if the user says no. */
  private async replace(work: Work, news = `Opened ${work.name}.`): Promise<boolean> {
    const isKept = (await this.link.write()) !== "nowhere";
    if (!isKept && !confirm(`${TOO_LONG} Leave it unsaved?`)) return false;
    this.link.turnPage();
    this.open(work);
    this.link.changed();
    notify(news, GO_BACK);
    return true;
  }

  /** A scenario replaces the one that is open. Any other file is for the scenario to include. */
  private async receive(arrived: HeldFile[]): Promise<void> {
    const { folder, work } = this.playground;
    await prepare(arrived);
    const { scenarios, rest } = await sortOut(folder.toml, arrived, work);
    const [first, ...others] = scenarios;
    if (first && !(await this.openDropped(first))) return;
    if (rest.length > 0) await folder.add(rest);
    const [next] = others;
    if (!first || !next) return;
    const unopened = others.map(({ work }) => work.name).join(", ");
    notify(`Opened ${first.work.name}, and not ${unopened}: one scenario is open at a time.`, {
      label: "Open the next",
      run: () => this.openDropped(next),
    });
  }

  private async openDropped({ file, work }: Dropped): Promise<boolean> {
    const { folder } = this.playground;
    if (work.text.includes("\ufffd")) {
      const problems = await folder.problemsIn(versionOf(file.name, [file]));
      const garbled = problems.find((problem) => problem.message.includes("UTF-8"));
      if (garbled) complain(`${garbled.message}: ${garbled.help}.`);
      if (garbled) return false;
    }
    if (!(await this.replace(work))) return false;
    await folder.offerColumns(work.files);
    return true;
  }

  private async copyLink(): Promise<void> {
    if ((await this.link.write()) !== "link") return complain(TOO_LONG);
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
  const saved = savedWork();
  fold(Boolean(saved));
  const bytes = await decompress(fromBase64(find("engine").textContent)).arrayBuffer();
  const pool = new Pool(await WebAssembly.compile(bytes));
  await new Page(pool, await pool.call(ALWAYS, "reference"), saved).openAddress(true);
}

start().catch((error) => complain(`The playground could not start in this browser (${error}).`));
