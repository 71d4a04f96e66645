import { make } from "../dom.js";
import { t } from "../text.js";
import { openDialog } from "./dialog.js";

// Its terms ask for prominent display, so it is not left folded away in the licence that holds it.
const UKACD = /Copyright \(c\) J Ross Beresford[\s\S]*?(?:as widely as possible\.|$)/;

/** @param {import("../client/index.js").Index} index */
export function showCredits({ credits, licence, clues }) {
  const notice = credits.map(({ licence_text }) => licence_text?.match(UKACD)?.[0]).find(Boolean);
  const paragraphs = notice?.split(/\n\s*\n/).map((text) => make("p", {}, text.trim().replace(/\s+/g, " ")));
  const sources = credits.map(({ credit, licence, licence_text }) =>
    make(
      "section",
      {},
      make("p", { lang: "en" }, credit),
      licence && make("p", { class: "faint" }, t("credits.licence", { licence })),
      licence_text &&
        make("details", {}, make("summary", {}, t("credits.text")), make("pre", { lang: "en" }, licence_text)),
    ),
  );
  openDialog(
    t("credits"),
    paragraphs &&
      make(
        "section",
        { id: "ukacd", lang: "en" },
        make("h3", {}, "The UK Advanced Cryptics Dictionary"),
        ...paragraphs,
      ),
    make("p", {}, t("credits.game")),
    clues && make("p", {}, t("credits.clues")),
    ...sources,
    make(
      "section",
      {},
      licence && make("p", {}, t("credits.packs", { licence })),
      make("p", {}, t("credits.code")),
      make("a", { class: "inline", href: "client/LICENSE.txt", target: "_blank" }, t("credits.text")),
    ),
  );
}
