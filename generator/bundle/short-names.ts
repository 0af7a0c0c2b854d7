// A minifier leaves property names alone, as it cannot know who reads them. For these we do know.

import type { TransformOptions } from "esbuild";

/**
 * Members that only the runtime itself reads, the most used first. test/bundle/short-names.test.ts has the type checker
 * confirm that none is seen by users' code, generated code, Node or a wire. A name that is not listed only stays long.
 */
export const INNER_NAMES = `
  server peer channel settings drained site expected reply response sink revision unreadBytes waiting isOpen
  setResponseHeader kept limit wire fail isDraining operation owed placeholder respond route handle hold isOver
  refuse relay report timer bus endStream openStreams jobs subscribers eventStream isPublic methods onClose outlet problems program replyTo requests endInput ended
  isModern outline recipient unwritten verifyToken client deliver endpoints heldLength infoMember isFlushDue
  observers repair request busyChecks controller declaredVersion deepest glance grant hasJune2025Fields isAdvanceDue
  isClosed isInitialized isTimed lazyCaller listener logLevel mode openers outermost owner pendingDrain reader rules
  sessionRelay startedAt stop waitingLength whenLost writeMessage admitStream advanceAfter beforeResult buckets
  closers complete depth endLine endsWithChannel finishTurn flush greet guards handlers hasBegun hasMarch2025Fields
  hasRoomFor interrupt isAnswered isEscaped isHeard isInString isList isRequest isShortOfMemory lacksMemoryFor
  lazyController lazyLocals legacyMethods made makers mayStart modernMethods onIdle openStream parseable regulate
  replies reshape stopPushing totalMs unauthorized usualEnding writeOrDrop writeText canAnswer cancelWaiting
  challenge createCaller downgrade faultMakers fitted forget hostNames isBusy issue journal limitTime makeRoom
  member offer onEnd oversized owesReplies queues readBody receive requestMeta stopListeners streamNote
  subscriptions succeed takeUpgrades unknownMethodStatus watch watchable hasRichForms isMidLine onRevived onStream
  reportsProgress resourceNotFoundCode verifyJwt
`
  .trim()
  .split(/\s+/);

/** Without b, h, m, s and v, which the runtime has as names. */
const LETTERS = "acdefgijklnopqrtuwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** One letter, or a capital and a letter. */
function shortName(index: number): string {
  const round = Math.floor(index / LETTERS.length);
  return (round === 0 ? "" : LETTERS.charAt(LETTERS.length - round)) + LETTERS.charAt(index % LETTERS.length);
}

/** For each file of the runtime on its own. Across a whole bundle, users' properties would be renamed too. */
export const SHORT_NAMES: TransformOptions = {
  mangleProps: new RegExp(`^(${INNER_NAMES.join("|")})$`),
  mangleCache: Object.fromEntries(INNER_NAMES.map((name, index) => [name, shortName(index)])),
};
