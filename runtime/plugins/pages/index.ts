// `@paged`. A call for a later page passes the same checks and middleware as the first, and only skips the function.

import type { App } from "../../app/app.ts";
import type { Plugin } from "../../app/plugin.ts";
import { after, type Eventually } from "../../app/registry.ts";
import type { ServiceKey } from "../../app/services.ts";
import { without } from "../../execute/added-arguments.ts";
import type { Call, Execute, Paging } from "../../execute/operation.ts";
import type { Job } from "../../protocol/job.ts";
import { areDistinct } from "../../values/constraints.ts";
import { type Outcome, Refusal } from "../../values/contract.ts";
import { cut } from "./cut.ts";
import { GeneratorPages } from "./generator.ts";
import type { Page, Pages } from "./page.ts";
import { type Claim, KEEP_MS, PageStore } from "./store.ts";

/** Reaches the pages that another replica keeps. Each answer is undefined for a cursor that is not valid. */
export interface PageRelay {
  /** Lets the other replicas reach those of this one. */
  serve(store: PageStore): void;
  isElsewhere(cursor: string): boolean;
  input(claim: Claim): Promise<string | undefined>;
  read(claim: Claim, deadline: number): Promise<Outcome | undefined>;
}

export const PAGE_RELAY: ServiceKey<PageRelay> = { name: "page relay" };

export const pages: Plugin = {
  name: "pages",
  uses: [PAGE_RELAY],
  setup(app) {
    const pager = new Pager(app);
    for (const [stage, run] of [
      ["cursor", pager.restoreArguments],
      ["paging", pager.answer],
    ] as const) {
      app.aroundCall(stage, (next) => (call) => {
        const { paging } = call.operation;
        // Only a worker has calls of another class.
        return paging === undefined ? next(call) : run.call(pager, call as Job, paging, next);
      });
    }
  },
};

function unknownCursor({ cursor }: Paging): Refusal {
  return new Refusal(`${cursor}: it is unknown or has expired. Call again without "${cursor}" to start over.`);
}

/** What the two stages know of a call. */
interface Request {
  /** For a first call: its arguments, before user code could change them. */
  input?: string;
  claim?: Claim;
  /** The `_meta` of its page. */
  meta?: string | undefined;
}

class Pager {
  private readonly app: App;
  private readonly store: PageStore;
  private readonly relay: PageRelay | undefined;
  private readonly requests = new WeakMap<Call, Request>();
  private generators = 0;

  constructor(app: App) {
    this.app = app;
    this.store = new PageStore(app.server);
    this.relay = app.find(PAGE_RELAY);
    this.relay?.serve(this.store);
    // Paused generators run their `finally` before the @onStop hooks close what they use.
    app.lifecycle.waitWhile(() => {
      this.store.dropAll((kept) => kept.pages.isPaused);
      return this.generators > 0;
    });
    app.lifecycle.onClose(() => this.store.dropAll(() => true));
  }

  /** Gives a call with a cursor the first call's arguments, by which middleware and the audit log judge it. */
  restoreArguments(job: Job, paging: Paging, next: Execute): Eventually<Outcome> {
    const { operation, principal } = job;
    const cursor = job.arguments[paging.cursor];
    const proceed = (request: Request): Eventually<Outcome> => {
      this.requests.set(job, request);
      // Middleware that makes a result anew may leave out what a program needs to ask for the rest.
      return after(next(job), (outcome) =>
        request.meta === undefined || outcome.isError || outcome.meta?.includes('"nbmcp/page":')
          ? outcome
          : { ...outcome, meta: outcome.meta ? `${outcome.meta},${request.meta}` : request.meta },
      );
    };
    if (cursor === undefined) return proceed({ input: JSON.stringify(job.arguments) });
    if (typeof cursor !== "string") throw unknownCursor(paging);

    const claim = { cursor, tool: operation.key, principalId: principal?.id };
    return after(this.relay?.isElsewhere(cursor) ? this.relay.input(claim) : this.store.find(claim)?.input, (input) => {
      if (input === undefined) throw unknownCursor(paging);
      const first = JSON.parse(input);
      // A model that must give every argument leaves one out with null.
      const leftOut = Object.keys(job.arguments).filter((key) => job.arguments[key] === null);
      const repeated = operation.accept({ ...first, ...without(job.arguments, [paging.cursor, ...leftOut]) });
      if (repeated instanceof Refusal) throw repeated;
      if (areDistinct([first, repeated])) {
        const advice = `Send "${paging.cursor}" with the same arguments or none, or call again without it to start over.`;
        throw new Refusal(`${paging.cursor}: it continues a call that had other arguments. ${advice}`);
      }
      job.arguments = { ...first, [paging.cursor]: cursor };
      return proceed({ claim });
    });
  }

  answer(job: Job, paging: Paging, execute: Execute): Eventually<Outcome> {
    const request = this.requests.get(job) as Request;
    const { claim, input = "" } = request;
    const page = claim ? this.laterPage(job, paging, claim) : this.firstPage(job, paging, input, execute);
    return after(page, (outcome) => {
      if (outcome.meta?.startsWith('"nbmcp/page":')) request.meta = outcome.meta;
      return outcome;
    });
  }

  private firstPage(job: Job, paging: Paging, input: string, execute: Execute): Eventually<Outcome> {
    const { operation, principal } = job;
    const keep = (pages: Pages): Eventually<Outcome> =>
      after(pages.page(0, job), (first: Page) => {
        if (first.isLast || job.isOver) {
          pages.close();
          return first.present(undefined);
        }
        // A task's first page may be fetched long after it was made.
        const keepMs = Math.max(KEEP_MS, operation.task ? this.app.settings.taskTtlMs : 0);
        const owner = { principal: principal && { id: principal.id }, tool: operation.key };
        return this.store.add({ ...owner, pages, input, keepMs, job: operation.isGenerator ? job : undefined }, first);
      });

    if (!operation.isGenerator) {
      return after(execute(job), (outcome) => {
        const pages = cut(outcome, paging);
        return pages ? keep(pages) : outcome;
      });
    }
    // A client that takes a stream is a program, with no context to fill.
    if (job.caller.wantsChunks) return execute(job);
    const pages = new GeneratorPages(job, paging, execute);
    this.generators++;
    pages.ended.then(() => this.generators--);
    return keep(pages);
  }

  private async laterPage(job: Job, paging: Paging, claim: Claim): Promise<Outcome> {
    const { relay, store } = this;
    job.hasBegun = job.operation.isGenerator ?? false;
    const page = await (relay?.isElsewhere(claim.cursor) ? relay.read(claim, job.deadline) : store.read(claim, job));
    if (page !== undefined) return page;
    job.hasBegun = false;
    throw unknownCursor(paging);
  }
}
