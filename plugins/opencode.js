// Written by `handoff install opencode`. It only passes events to `handoff hook opencode`.
import { execFile } from "node:child_process";

/**
 * What the hook wants the model to know: nothing if it fails, or if `handoff` is not installed.
 * @param {string} event
 * @param {Record<string, unknown>} payload
 * @returns {Promise<string>}
 */
function hook(event, payload) {
  return new Promise((resolve) => {
    const child = execFile("handoff", ["hook", "opencode", event], { timeout: 20_000 }, (_, out) => {
      try {
        resolve(JSON.parse(out).additionalContext ?? "");
      } catch {
        resolve("");
      }
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify({ plugin: true, ...payload }));
  });
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Handoff = async ({ directory, client }) => {
  /**
   * Each session's brief. It stays the same until a compaction, so that prompt caches hold.
   * @type {Map<string, Promise<string>>}
   */
  const briefs = new Map();
  /** @type {Set<string>} */
  const compacted = new Set();

  /**
   * @param {string} event
   * @param {string} id
   * @param {Record<string, unknown>} [more]
   */
  async function send(event, id, more) {
    // A subagent works for a session that has been told already.
    const session = await client.session.get({ path: { id } }).catch(() => undefined);
    return session?.data?.parentID ? "" : hook(event, { session_id: id, cwd: directory, ...more });
  }

  /** @param {string} id */
  function brief(id) {
    const source = compacted.has(id) ? "compact" : "startup";
    if (!briefs.has(id)) briefs.set(id, send("session-start", id, { source }));
    return briefs.get(id);
  }

  return {
    async "experimental.chat.system.transform"({ sessionID }, output) {
      const text = sessionID && (await brief(sessionID));
      if (text) output.system.push(text);
    },
    async "chat.message"({ sessionID }, output) {
      await brief(sessionID);
      const typed = output.parts.map((part) => (part.type === "text" && !part.synthetic ? part.text : ""));
      const text = await send("user-prompt-submit", sessionID, { prompt: typed.join("") });
      const id = `${output.parts.at(-1)?.id ?? "prt_"}h`;
      if (text) output.parts.push({ id, sessionID, messageID: output.message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.after"({ tool, sessionID, args }, output) {
      const text = await send("post-tool-use", sessionID, { tool_name: tool, tool_input: args });
      if (text) output.output += `\n\n${text}`;
    },
    async "experimental.text.complete"({ sessionID }, { text }) {
      await send("stop", sessionID, { last_assistant_message: text });
    },
    async "experimental.session.compacting"({ sessionID }) {
      await send("pre-compact", sessionID);
      compacted.add(sessionID);
      briefs.delete(sessionID);
    },
  };
};
