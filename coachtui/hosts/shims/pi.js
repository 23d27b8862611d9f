export default function (pi) {
  let brief = "";
  let lastWords = "";
  let heldInBatch = false;
  let sentBack = false;

  const on = (event, handler) => pi.on(event, harmless(handler));
  const ours = (content) => ({ customType: "coachtui", content, display: false });
  const call = (event) => ({ tool_name: event.toolName, tool_use_id: event.toolCallId, tool_input: event.input });

  async function ask(ctx, name, fields) {
    const session = { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd };
    const said = await tell({ ...session, hook_event_name: name, ...fields });
    if (said.notice && ctx.hasUI) await harmless(() => ctx.ui.notify(said.notice, "info"))();
    return said;
  }

  on("session_start", async (event, ctx) => {
    const parent_log = ctx.sessionManager.getHeader()?.parentSession;
    const forked = parent_log && event.reason !== "new";
    await ask(ctx, "SessionStart", { source: forked ? "fork" : "resume", parent_log });
  });

  on("input", async (event, ctx) => {
    sentBack = false;
    if (event.source === "extension") return;
    brief = (await ask(ctx, "UserPromptSubmit", { prompt: event.text })).context ?? brief;
  });

  on("before_agent_start", () => {
    const message = brief && ours(brief);
    brief = "";
    return message ? { message } : undefined;
  });

  on("tool_call", async (event, ctx) => {
    const { hold } = await ask(ctx, "PreToolUse", call(event));
    heldInBatch ||= Boolean(hold);
    return hold ? { block: true, reason: hold } : undefined;
  });

  on("tool_result", async (event, ctx) => {
    const content = event.content.filter((part) => part.type === "text");
    const tool_response = { content, isError: event.isError, exit_code: event.structuredContent?.exit_code };
    const { context } = await ask(ctx, "PostToolUse", { ...call(event), tool_response });
    if (!context) return undefined;
    const added = { type: "text", text: `\n\n${context}` };
    return { content: [...event.content, added], structuredContent: event.structuredContent };
  });

  on("turn_end", async (event, ctx) => {
    if (heldInBatch) await ask(ctx, "PostToolBatch");
    heldInBatch = false;
    lastWords = event.message.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  });

  on("session_compact", async (event, ctx) => {
    const { context } = await ask(ctx, "PostCompact");
    if (context) pi.sendMessage(ours(context), { deliverAs: "steer" });
  });

  on("agent_before_settle", async (event, ctx) => {
    if (event.outcome !== "completed" || event.continue) return undefined;
    const { hold } = await ask(ctx, "Stop", { last_assistant_message: lastWords, stop_hook_active: sentBack });
    sentBack = Boolean(hold);
    if (!hold) return undefined;
    return { entries: [...event.entries, { type: "custom_message", ...ours(hold) }], continue: true };
  });
}
