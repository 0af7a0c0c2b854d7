// A minifier leaves property names alone, as it cannot know who reads them. For these we do know.

import type { TransformOptions } from "esbuild";

/**
 * Members that only the runtime itself reads, the most used first. test/bundle/short-names.test.ts has the type checker
 * confirm that none is seen by users' code, generated code, Node or a wire. A name that is not listed only stays long.
 */
export const INNER_NAMES = `
  server peer settings drained site expected reply response sink revision unreadBytes waiting isOpen
  setResponseHeader kept limit operation wire fail isDraining owed placeholder respond route handle hold isOver
  refuse relay report timer endStream jobs onClose outlet problems program recipient replyTo requests client
  endInput ended isModern outline unwritten verifyToken deliver endpoints heldLength infoMember isFlushDue observers
  repair request startedAt busyChecks controller declaredVersion deepest endsWithChannel glance grant
  hasJune2025Fields isAdvanceDue isClosed isInitialized isTimed lazyCaller listener logLevel openers outermost owner
  pendingDrain reader rules sessionRelay waitingLength whenLost writeMessage admitStream advanceAfter beforeResult
  buckets closers complete depth endLine finishTurn flush greet guards hasBegun hasMarch2025Fields hasRoomFor
  interrupt isAnswered isEscaped isHeard isInString isList isRequest isShortOfMemory lacksMemoryFor lazyController
  lazyLocals legacyMethods makers mayStart modernMethods onIdle openStream parseable regulate replies requestMeta
  reshape stopPushing totalMs unauthorized usualEnding writeOrDrop writeText canAnswer cancelWaiting challenge
  createCaller downgrade faultMakers hostNames journal limitTime makeRoom watchable oversized owesReplies readBody
  receive stopListeners streamNote subscriptions succeed takeUpgrades unknownMethodStatus hasRichForms
  reportsProgress resourceNotFoundCode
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
