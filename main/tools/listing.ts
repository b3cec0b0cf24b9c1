import { z } from 'zod';
import { attached } from '../base/attached.ts';
import type { ToolListing } from './engine-port.ts';
import type { Tool } from './tool.ts';

/** Bounds are enforced, and named in the refusal. Listed, they would cost tokens on every turn. */
const unlisted = [
  'additionalProperties',
  'propertyNames',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'pattern',
];

export const listingOf = attached(({ name, description, effect, schema }: Tool): ToolListing => {
  const json = z.toJSONSchema(schema, {
    override: ({ jsonSchema }) => unlisted.forEach((keyword) => delete jsonSchema[keyword]),
  });
  delete json.$schema;
  const annotations = effect === 'read' ? { readOnlyHint: true } : undefined;
  return { name, description, inputSchema: { ...json, type: 'object' }, annotations };
});
