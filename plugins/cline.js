// Written by `handoff install cline`. It only passes events to `handoff hook cline`.
import { execFile } from "node:child_process";

/**
 * What the hook wants the model to know: nothing if it fails, or if `handoff` is not installed.
 * @param {string} event
 * @param {Record<string, unknown>} payload
 * @returns {Promise<string>}
 */
function hook(event, payload) {
  return new Promise((resolve) => {
    const child = execFile("handoff", ["hook", "cline", event], { timeout: 20_000 }, (_, out) => {
      try {
        resolve(JSON.parse(out).additionalContext ?? "");
      } catch {
        resolve("");
      }
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify({ plugin: true, ...payload }));
  });
}

/**
 * Cline loads a plugin anew for each session. Its own process may serve many projects, so the folder
 * is always passed on.
 * @type {Record<string, unknown>}
 */
let session = {};

/**
 * @param {string} event
 * @param {import("@cline/shared").AgentRuntimeStateSnapshot} snapshot
 * @param {Record<string, unknown>} more
 */
async function send(event, snapshot, more) {
  // A subagent works for a session that has been told already.
  const appendContext = snapshot.parentAgentId ? "" : await hook(event, { ...session, ...more });
  return appendContext ? { appendContext } : undefined;
}

/** @type {import("@cline/shared").ContributionRegistryExtension} */
export default {
  name: "handoff",
  manifest: { capabilities: ["rules", "hooks"] },
  async setup(api, context) {
    session = { session_id: context.session?.sessionId, cwd: context.cwd ?? context.workspaceInfo?.rootPath };
    // A rule is part of the system prompt, which a compaction leaves alone.
    const content = await hook("session-start", session);
    if (content) api.registerRule({ id: "handoff-brief", content });
  },
  hooks: {
    beforeRun({ snapshot }) {
      const parts = snapshot.messages.findLast((message) => message.role === "user")?.content ?? [];
      const prompt = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
      return send("user-prompt-submit", snapshot, { prompt });
    },
    afterTool({ snapshot, toolCall, input, result }) {
      const call = { tool_name: toolCall.toolName, tool_input: input, success: !result.isError };
      return send("post-tool-use", snapshot, call);
    },
    async afterRun({ snapshot, result }) {
      await send("stop", snapshot, { last_assistant_message: result.outputText });
    },
  },
};
