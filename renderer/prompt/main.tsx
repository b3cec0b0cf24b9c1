import type { HostLink, PromptMessage, PromptRequest } from '../../main/app/shared/messages.ts';
import { createPageRoot } from '../shared/mount.ts';
import { Prompt } from './prompt.tsx';
import './prompt.css';

declare const host: HostLink<PromptMessage, PromptRequest>;

const root = createPageRoot();
const send = (request: PromptRequest): void => host.send(request);
host.subscribe((message) => root.render(<Prompt key={message.question.id} {...message} send={send} />));
