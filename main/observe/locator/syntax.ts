import { parse, type Expression, type Node, type Program, type SpreadElement, type Super } from 'acorn';
import { z } from 'zod';
import { Failure, messageOf } from '../../base/failure.ts';

export type TextPattern = RegExp | { text: string; exact: boolean };

const flag = z.boolean().optional();
const RoleStates = z.object({ checked: flag, disabled: flag, selected: flag, expanded: flag, pressed: flag });
export type RoleStates = z.infer<typeof RoleStates>;

export type Query =
  | { type: 'role'; role: string; name?: TextPattern; states: RoleStates }
  | { type: 'text' | 'label' | 'placeholder' | 'title' | 'test_id'; pattern: TextPattern };

export type Step =
  | Query
  | { type: 'has_text'; pattern: TextPattern; wanted: boolean }
  | { type: 'has'; locator: Locator; wanted: boolean }
  | { type: 'visible'; wanted: boolean }
  | { type: 'nth'; index: number }
  | { type: 'and' | 'or'; locator: Locator };

/** A parsed locator. Each step narrows, or searches inside, what the step before it found. */
export class Locator {
  readonly steps: Step[];

  constructor(steps: Step[]) {
    this.steps = steps;
  }
}

const longestSource = 2_000;
const whatWorks =
  "Write a Playwright locator such as getByRole('button', { name: 'Save' }) or " +
  "getByRole('row').filter({ hasText: /total/i }).first(). It starts with getByRole, getByText, getByLabel, " +
  'getByPlaceholder, getByTitle or getByTestId, and may go on with those, filter, nth, first, last, and, or. ' +
  'CSS and XPath do not work.';

const Text = z.union([z.string(), z.instanceof(RegExp)], 'expected a string or a regular expression');
const Nested = z.instanceof(Locator, { error: 'expected a locator' });
const RoleOptions = z.strictObject({ ...RoleStates.shape, name: Text.optional(), exact: flag });
const FilterOptions = z.strictObject({
  hasText: Text.optional(),
  hasNotText: Text.optional(),
  has: Nested.optional(),
  hasNot: Nested.optional(),
  visible: flag,
});

function patternOf(text: string | RegExp, exact = false): TextPattern {
  return typeof text === 'string' ? { text, exact } : text;
}

/** Checks a method's arguments and turns them into steps. */
type Method = z.ZodType<Step[]>;

function byText(type: 'text' | 'label' | 'placeholder' | 'title'): Method {
  return z
    .tuple([Text, z.strictObject({ exact: flag }).optional()])
    .transform(([text, options]) => [{ type, pattern: patternOf(text, options?.exact) }]);
}

function roleStep(role: string, { name, exact, ...states }: z.infer<typeof RoleOptions> = {}): Step {
  const step: Step = { type: 'role', role: role.toLowerCase(), states };
  return name === undefined ? step : { ...step, name: patternOf(name, exact) };
}

function filterSteps({ hasText, hasNotText, has, hasNot, visible }: z.infer<typeof FilterOptions>): Step[] {
  const steps: Step[] = [];
  if (hasText) steps.push({ type: 'has_text', pattern: patternOf(hasText), wanted: true });
  if (hasNotText) steps.push({ type: 'has_text', pattern: patternOf(hasNotText), wanted: false });
  if (has) steps.push({ type: 'has', locator: has, wanted: true });
  if (hasNot) steps.push({ type: 'has', locator: hasNot, wanted: false });
  if (visible !== undefined) steps.push({ type: 'visible', wanted: visible });
  return steps;
}

const methods = new Map<string, Method>([
  ['getByRole', z.tuple([z.string(), RoleOptions.optional()]).transform((args) => [roleStep(...args)])],
  ['getByText', byText('text')],
  ['getByLabel', byText('label')],
  ['getByPlaceholder', byText('placeholder')],
  ['getByTitle', byText('title')],
  [
    'getByTestId',
    z.tuple([Text]).transform(([id]): Step[] => [{ type: 'test_id', pattern: patternOf(id, true) }]),
  ],
  ['filter', z.tuple([FilterOptions]).transform(([options]) => filterSteps(options))],
  ['nth', z.tuple([z.int()]).transform(([index]): Step[] => [{ type: 'nth', index }])],
  ['first', z.tuple([]).transform((): Step[] => [{ type: 'nth', index: 0 }])],
  ['last', z.tuple([]).transform((): Step[] => [{ type: 'nth', index: -1 }])],
  ['and', z.tuple([Nested]).transform(([locator]): Step[] => [{ type: 'and', locator }])],
  ['or', z.tuple([Nested]).transform(([locator]): Step[] => [{ type: 'or', locator }])],
]);

function invalid(reason: string): Failure {
  return new Failure('invalid_arguments', `The locator is not valid: ${reason}. ${whatWorks}`);
}

function unexpected(node: Node): Failure {
  return invalid(`what starts at character ${node.start + 1} is neither a locator's call nor a plain value`);
}

function valueOf(node: Expression | SpreadElement): unknown {
  if (node.type === 'CallExpression') return new Locator(stepsOf(node));
  if (node.type === 'Literal') {
    // With `g` or `y`, each test would start where the last one ended.
    return node.value instanceof RegExp
      ? new RegExp(node.value, node.value.flags.replace(/[gy]/g, ''))
      : node.value;
  }
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.cooked;
  if (node.type === 'UnaryExpression' && node.operator === '-') {
    const number = valueOf(node.argument);
    if (typeof number === 'number') return -number;
  }
  if (node.type !== 'ObjectExpression') throw unexpected(node);
  const entries = node.properties.map((property): [string, unknown] => {
    if (property.type !== 'Property' || property.computed) throw unexpected(property);
    const { key, value } = property;
    return [key.type === 'Identifier' ? key.name : String(valueOf(key)), valueOf(value)];
  });
  return Object.fromEntries(entries);
}

function stepsOf(node: Expression | Super): Step[] {
  if (node.type !== 'CallExpression') throw unexpected(node);
  const { callee } = node;
  const isMember = callee.type === 'MemberExpression' && !callee.computed;
  const name = isMember ? callee.property : callee;
  if (name.type !== 'Identifier') throw unexpected(name);
  const method = methods.get(name.name);
  if (!method) throw invalid(`there is no ${name.name}()`);

  const isFirst = !isMember || (callee.object.type === 'Identifier' && callee.object.name === 'page');
  if (isFirst && !name.name.startsWith('getBy')) throw invalid(`it cannot start with ${name.name}()`);
  const before = isFirst ? [] : stepsOf(callee.object);

  const parsed = method.safeParse(node.arguments.map(valueOf));
  if (parsed.success) return [...before, ...parsed.data];
  const reasons = parsed.error.issues.map(({ path, message }) => [...path.slice(1), message].join(': '));
  throw invalid(`wrong arguments for ${name.name}() (${reasons.join('; ')})`);
}

function parseProgram(source: string): Program {
  try {
    return parse(source, { ecmaVersion: 'latest' });
  } catch (error) {
    throw invalid(messageOf(error));
  }
}

/** Reads Playwright's locator syntax. Nothing in the source is ever evaluated. */
export function parseLocator(source: string): Locator {
  if (source.length > longestSource) throw invalid(`it is longer than ${longestSource} characters`);
  const [statement, extra] = parseProgram(source).body;
  if (statement?.type !== 'ExpressionStatement' || extra) throw invalid('it must be one chain of calls');
  return new Locator(stepsOf(statement.expression));
}
