const FORK = / \(fork #\d+\)$/;

export const Coachtui = async ({ client, directory }) => {
  const sessions = new Map();

  // A sub-agent is a session of its own, which names its parent.
  async function begin(id) {
    const info = (await inTime(client.session.get({ path: { id } }), {})).data ?? {};
    const top = info.parentID && (await session(info.parentID)).who.session_id;
    const who = { session_id: top || id, agent_id: top && id, cwd: info.directory ?? directory };
    if (!top && FORK.test(info.title ?? "")) {
      const all = (await inTime(client.session.list(), {})).data ?? [];
      const parent = all.find((other) => other.title === info.title.replace(FORK, ""));
      if (parent) await tell({ ...who, hook_event_name: "SessionStart", source: "fork", forked_from: parent.id });
    }
    return Object.assign(sessions.get(id), { who });
  }

  function session(id) {
    if (!sessions.has(id)) {
      sessions.set(id, { running: new Set() });
      sessions.get(id).ready = begin(id);
    }
    return sessions.get(id).ready;
  }

  function shown(said) {
    if (said.notice) harmless(() => client.tui.showToast({ body: { message: said.notice, variant: "info" } }))();
    return said;
  }

  const ask = async ({ who }, name, fields) => shown(await tell({ ...who, hook_event_name: name, ...fields }));
  const call = (tool, id, args) => ({ tool_name: tool, tool_use_id: id, tool_input: args });

  const holdFor = harmless(async (input, output) => {
    const state = await session(input.sessionID);
    state.called = true;
    const { hold } = await ask(state, "PreToolUse", call(input.tool, input.callID, output.args));
    if (hold) state.heldInBatch = true;
    else state.running.add(input.callID);
    return hold;
  });

  // No hook can refuse a finish, so the reminder goes in as a message before the session falls idle.
  function finish(state, id) {
    const fields = { last_assistant_message: state.lastWords, stop_hook_active: state.sentBack };
    const { hold } = shown(tellAtOnce({ ...state.who, hook_event_name: "Stop", ...fields }));
    state.sentBack = Boolean(hold);
    const parts = [{ type: "text", text: hold, synthetic: true }];
    return hold && client.session.promptAsync({ path: { id }, body: { ...state.speaker, parts } });
  }

  // A fork repeats its parent's parts as events, before any message. Those find no state here.
  function partChanged(part, state) {
    if (part.type === "step-start") Object.assign(state, { called: false, lastWords: "" });
    if (part.state?.status === "error" && state.running.delete(part.callID)) {
      const told = call(part.tool, part.callID, part.state.input);
      return ask(state, "PostToolUseFailure", { ...told, tool_response: part.state });
    }
    const ended = part.type === "step-finish" && part.reason === "stop" && !state.called;
    return ended && part.messageID !== state.summary && finish(state, part.sessionID);
  }

  return {
    "command.execute.before": harmless(async (input) => {
      (await session(input.sessionID)).command = { name: input.command, arguments: input.arguments };
    }),

    "chat.message": harmless(async (input, { message, parts }) => {
      const state = await session(input.sessionID);
      const command = state.command;
      state.command = undefined;
      if (parts.every((part) => part.synthetic)) return;
      const { agent, model } = message;
      Object.assign(state, { sentBack: false, speaker: { agent, model, variant: input.variant } });
      const told = { parts: parts.filter((part) => part.type === "text"), command };
      const { context } = await ask(state, state.who.agent_id ? "SubagentStart" : "UserPromptSubmit", told);
      const place = { id: `${parts.at(-1).id}c`, sessionID: input.sessionID, messageID: message.id };
      if (context) parts.push({ ...place, type: "text", text: context, synthetic: true });
    }),

    "experimental.chat.system.transform": harmless(async (input) => {
      const state = sessions.get(input.sessionID);
      if (!state?.heldInBatch) return;
      state.heldInBatch = false;
      await ask(state, "PostToolBatch");
    }),

    "tool.execute.before": async (input, output) => {
      const hold = await holdFor(input, output);
      if (hold) throw new Error(hold);
    },

    // An MCP tool's result has `content` where the others have `output`.
    "tool.execute.after": harmless(async (input, result) => {
      const state = await session(input.sessionID);
      state.running.delete(input.callID);
      const output = result.output ?? result.content.map((part) => part.text ?? "").join("\n");
      const tool_response = { status: result.isError ? "error" : "completed", output, metadata: result.metadata };
      const told = call(input.tool, input.callID, input.args);
      const { context } = await ask(state, "PostToolUse", { ...told, tool_response });
      if (context && result.output === undefined) result.content.push({ type: "text", text: context });
      else if (context) result.output += `\n\n${context}`;
    }),

    "experimental.text.complete": harmless(async (input, { text }) => {
      (await session(input.sessionID)).lastWords = text;
    }),

    event: harmless(({ event: { type, properties } }) => {
      const state = sessions.get(properties.sessionID ?? (properties.part ?? properties.info)?.sessionID);
      if (!state?.who) return undefined;
      if (type === "message.updated" && properties.info.summary === true) state.summary = properties.info.id;
      if (type === "session.compacted") return tellAtOnce({ ...state.who, hook_event_name: "PostCompact" });
      return type === "message.part.updated" && partChanged(properties.part, state);
    }),
  };
};
