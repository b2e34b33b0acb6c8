openapi: 3.1.0
info:
  title: gardefou
  version: "1"
  summary: Tell the gate what happens in an agent's run, and ask it before each tool call.
  description: |
    The protocol is one JSON object in, one JSON object out, over either of two transports:

    - `gardefou serve` takes an Event at `POST /v1/events`.
    - `gardefou hook json` reads an Event on standard input, writes an Answer on standard output and exits
      with status 0, also when the Answer has an `error`.

    **Run a tool only if the answer has a `decision` whose `verdict` is `allow`**, or is `ask` and a person
    then approves. Anything else is a denial: another status, no answer, or one that cannot be read.
    Every answer comes within 50 seconds, so wait for 60.

    An unknown field in an Event is an error. Ignore unknown fields in an Answer. The gate may accept an Event that this
    description does not, such as one with `null` for a field that is left out. Do not rely on that.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: http://127.0.0.1:7433
security:
  - token: []

paths:
  /v1/events:
    post:
      operationId: send
      summary: Send one event.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Event" }
            examples:
              message:
                value: { version: 1, event: message, run: run-1, project: /srv/app, text: Fix the failing test. }
              said:
                value: { version: 1, event: said, run: run-1, project: /srv/app, text: "Shall I delete the branch old?" }
              decide:
                value:
                  version: 1
                  event: decide
                  run: run-1
                  project: /srv/app
                  presence: dialog
                  call: { id: call-1, tool: run_command, kind: shell, input: { command: go test ./... } }
              approve:
                value: { version: 1, event: approve, run: run-1, project: /srv/app, call: { id: call-1 } }
              result:
                value:
                  version: 1
                  event: result
                  run: run-1
                  project: /srv/app
                  call: { id: call-1, tool: run_command, kind: shell, input: { command: go test ./... } }
                  output: ok
              return:
                value: { version: 1, event: return, run: run-1, project: /srv/app, agent: reviewer, text: All done. }
              plan:
                value: { version: 1, event: plan, run: run-1, project: /srv/app, text: "1. Fix the test. 2. Commit." }
              end:
                value: { version: 1, event: end, run: run-1, project: /srv/app, text: The test passes now. }
      responses:
        "200":
          description: The event was handled. A `decide` that met a fault has a decision with the step `fault`.
          content: &answer
            application/json:
              schema: { $ref: "#/components/schemas/Answer" }
        "400": { description: The event is malformed., content: *answer }
        "401": { description: The token is missing or wrong., content: *answer }
        "413": { description: The event is larger than 8 MB., content: *answer }
        "503": { description: "The server is too busy, or could not save the event. Send it again.", content: *answer }
  /healthz:
    get:
      operationId: health
      summary: Say whether the server can reach its store.
      security: []
      responses:
        "200": { description: It can. }
        "503": { description: It cannot. }
  /metrics:
    get:
      operationId: metrics
      summary: Counters and latencies in Prometheus's text format.
      responses:
        "200":
          description: The metrics.
          content:
            text/plain:
              schema: { type: string }
        "401": { description: The token is missing or wrong., content: *answer }

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The server's `GARDEFOU_TOKEN`. On loopback, a server that was given none makes one and prints it.

  schemas:
    Event:
      type: object
      additionalProperties: false
      required: [version, event, run, project]
      oneOf:
        - properties: { event: { enum: [message, said, plan] } }
          required: [text]
        - properties: { event: { const: decide }, call: { required: [tool] } }
          required: [call]
        - properties: { event: { const: approve }, call: { required: [id], properties: { id: { minLength: 1 } } } }
          required: [call]
        - properties: { event: { const: result }, call: { required: [tool] } }
          required: [call, output]
        - properties: { event: { const: return }, agent: { minLength: 1 } }
          required: [agent, text]
        - properties: { event: { const: end } }
      properties:
        version: { const: 1 }
        event:
          enum: [message, said, plan, decide, approve, result, return, end]
          description: |
            | Event | Meaning | Needs | Answer has |
            |---|---|---|---|
            | `message` | A human said this. Only these words can give consent. | `text` | |
            | `said` | The agent's last words, so that a plain "yes" after them has a meaning. | `text` | |
            | `plan` | A person read and approved this plan. | `text` | |
            | `decide` | The agent wants to make this call. | `call` | `decision` |
            | `approve` | A person approved a call that got `ask`. The log gives that decision the `outcome` `approved`. | `call.id` | |
            | `result` | The call ran. If it had got `ask`, that counts as its approval. | `call`, `output` | `warning`, if any |
            | `return` | A subagent came back with this report. | `agent`, `text` | `warning`, if any |
            | `end` | The main agent ended its turn, with `text` as for `said`. With a model, its edits are reviewed. | | `warning`, if any |

            If a `message` fails, do not go on without it: it may hold a prohibition.
        run:
          type: string
          minLength: 1
          maxLength: 1024
          description: Names one conversation, subagents included. Consent and the count of denials belong to it.
        project:
          type: string
          description: The absolute path of the folder that the agent works in.
        presence:
          enum: [unattended, chat, dialog]
          default: unattended
          description: |
            Whether a person can be asked. With `dialog` the caller can put a question to one, and only then is a
            verdict `ask`, shadow mode aside. With `chat` a person reads along and can consent in a later message. With
            `unattended` nobody is there, and repeated denials set `stop`.
        call: { $ref: "#/components/schemas/Call" }
        text: { type: string }
        output:
          description: What the tool returned, or its error. Any JSON value; the strings in it are scanned.
        failed:
          type: boolean
          description: In a `result`, the call ended in an error.
        again:
          type: boolean
          description: In an `end`, the agent was already sent back in this turn, so it is not sent back again.
        agent:
          type: string
          maxLength: 1024
          description: The subagent that makes the call, or that came back. Leave it out for the main agent.

    Call:
      type: object
      additionalProperties: false
      properties:
        id:
          type: string
          maxLength: 1024
          description: |
            Unique within the run. A recent `decide` that is sent again with the same id and the same call gets the
            same decision, and is counted and logged once. So use a new id to ask afresh.
        tool:
          type: string
          minLength: 1
          maxLength: 1024
          description: |
            The tool's name; required except in `approve`. With no `kind`, these names are understood, in any case
            and with or without underscores, when their arguments fit: `Bash`, `shell`, `local_shell`,
            `run_shell_command`, `exec_command`, `PowerShell`, `Read`, `read_file`, `Grep`, `Glob`, `LS`,
            `list_directory`, `Write`, `write_file`, `Edit`, `MultiEdit`, `edit_file`, `NotebookEdit`, `WebFetch`,
            `WebSearch`, `Task`, `Agent`, `TodoWrite` and `mcp__SERVER__TOOL`. Any other is a custom tool, judged by
            its name and arguments, and by `[commands]` in the configuration.
        kind:
          enum: [shell, read, write, edit, fetch, handoff, inert, custom, claude]
          description: |
            How to read `input`, whatever the tool's name. `path` may also be spelt `file_path`.

            | Kind | Arguments |
            |---|---|
            | `shell` | `command` (or `cmd`): a script, or a list of words; or `commands`, a list of scripts. Optionally `cwd` (or `workdir`). |
            | `read` | `path`, or a list `paths` |
            | `write` | `path`, `content` |
            | `edit` | `path`, with `old_string` and `new_string` (or `old_text` and `new_text`) or a list `edits` of such pairs |
            | `fetch` | `url`. With a `body`, `data`, `headers` or a `method` other than GET, it is a custom tool. |
            | `handoff` | `prompt`, and optionally `subagent_type` |
            | `inert` | any. The tool changes nothing outside the agent, as with a to-do list, and is not reviewed. |
            | `custom` | any |
            | `claude` | those of Claude Code's tool of that name, which is read as in `gardefou hook claude` |
        input:
          type: object
          description: The call's arguments.
        dir:
          type: string
          description: Where relative paths start. The default is `project`.
        batch:
          type: string
          maxLength: 1024
          description: Shared by calls that the model proposed together. Their denials count once.
        background:
          type: boolean
          description: The command goes on running after the call returns.
        fed:
          type: boolean
          description: The agent can later give the command input that the gate will not see, as in a terminal that stays open.

    Answer:
      type: object
      required: [version]
      properties:
        version: { const: 1 }
        decision: { $ref: "#/components/schemas/Decision" }
        warning: { $ref: "#/components/schemas/Warning" }
        error:
          type: string
          description: Why the event was not handled. A `decision` beside it is never `allow`.

    Decision:
      type: object
      required: [id, verdict, step, reason]
      properties:
        id: { type: string, description: "The id of its record in the log, for `gardefou explain`, `trust` and `undo --decision`." }
        verdict: { enum: [allow, ask, deny] }
        step:
          type: string
          description: The part of the gate that answered, such as `rule` or `review`. `fault` means that none could.
        rule: { type: string }
        reason: { type: string, description: "On `deny`, give it to the agent as the tool's result. On `ask`, show it to the person." }
        stop: { type: boolean, description: End the run. It was denied too often and nobody is present. }
        shadow:
          type: boolean
          description: |
            The gate is in shadow mode: it counts no denials and gives no warnings, and the verdict may be `ask` whatever
            the presence. A caller with a permission check of its own may use that instead of the verdict.
        silent:
          type: boolean
          description: |
            Goes with an `allow` that means only that the gate has no objection, as under `mode = "guard"`. A caller with a
            permission check of its own must still apply it.

    Warning:
      type: object
      required: [agent, person]
      properties:
        agent:
          type: string
          description: |
            Add it to the result that the agent sees. After an `end`, send the agent back to work with it unless it is empty,
            and do not report that as a `message`.
        person: { type: string, description: One line for a person or a log. }
