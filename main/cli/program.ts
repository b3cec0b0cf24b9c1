import { Argument, Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../base/version.ts';
import { clientIds, type ClientId } from '../clients/ids.ts';
import type { Profile } from '../tools/engine-port.ts';
import type { CallOptions } from './call.ts';
import type { CliOptions, Context, DebugCursorOptions } from './context.ts';
import type { DoctorOptions } from './doctor.ts';

const callExamples = `
Examples:
  offhand call list_apps
  offhand call get_app_state --args '{"app": "Calculator"}'
  offhand call --calls '[{"tool": "press_key", "args": {"app": "Calculator", "key": "7"}}]'

Successive commands share their element indices. Images are saved to files.
The exit code is 1 if a call was refused or its outcome is unknown.`;

function numberWhere(accepts: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (!accepts(Number(text))) throw new InvalidArgumentError(`Give ${expected}.`);
    return Number(text);
  };
}

function toolsOption(): Option {
  return new Option('--tools <set>', 'which tools to offer').choices(['offhand', 'zcode']).default('offhand');
}

/** Each command loads its code on use, so that `mcp` and `call` start fast. */
function declareCommands(program: Command, context: Context, exitWith: (code: number | void) => void): void {
  program
    .command('mcp')
    .description('speak MCP on stdin and stdout, starting Offhand if needed')
    .addOption(toolsOption())
    .action(async ({ tools }: { tools: Profile }) => {
      exitWith(await (await import('./launcher/launch.ts')).launch(tools, context));
    });

  program
    .command('install')
    .description("add Offhand to a client's configuration")
    .addArgument(new Argument('<client>', 'the MCP client').choices(clientIds))
    .action(async (client: ClientId) => exitWith((await import('./install.ts')).install(client, context)));

  program
    .command('serve')
    .description('run without the menu-bar app, on a private desktop if there is no display')
    .option('--resume', 'lift your stop, after you confirm it at the terminal')
    .action(async (options: { resume?: boolean }) => {
      exitWith(await (await import('./serve.ts')).serve(options, context));
    });

  program
    .command('call')
    .description('run tools from a shell')
    .argument('[tool]', 'the tool to call')
    .addOption(new Option('--args <json>', "the tool's arguments, as an object").conflicts('argsFile'))
    .option('--args-file <file>', 'the same from a file, or from stdin for -')
    .addOption(
      new Option('--calls <json>', 'a list of {"tool", "args"}, run until one fails').conflicts('callsFile'),
    )
    .option('--calls-file <file>', 'the same from a file, or from stdin for -')
    .option('--json', 'print one line for each call: its receipt, text and image files')
    .addOption(toolsOption())
    .addHelpText('after', callExamples)
    .action(async (tool: string | undefined, options: CallOptions) => {
      exitWith(await (await import('./call.ts')).call(tool, options, context));
    });

  program
    .command('doctor')
    .description('check the host, its settings and the desktop, and say how to mend what is wrong')
    .option('--json', 'print the checks as JSON')
    .option('--self-test', 'also read, click, type and scroll in a window that the test opens')
    .action(async (options: DoctorOptions) => {
      exitWith(await (await import('./doctor.ts')).doctor(options, context));
    });

  program
    .command('stop')
    .description('halt every client until you resume')
    .action(async () => exitWith(await (await import('./stop.ts')).stop(context)));

  program
    .command('turn-ended')
    .description("end every client's turn and put the cursor away; meant for a client's hook")
    .argument('[payload...]', 'whatever the hook passes; ignored')
    .allowUnknownOption()
    .action(async () => exitWith(await (await import('./turn-ended.ts')).turnEnded(context)));

  const seconds = numberWhere((value) => value > 0 && value <= 60, 'a number above 0 and up to 60');
  const display = numberWhere((value) => Number.isInteger(value) && value >= 1, 'a whole number from 1');
  program
    .command('debug-cursor')
    .description('show the cursor for a while, without acting on anything')
    .option('--seconds <n>', 'for how long, up to 60', seconds, 6)
    .option('--display <n>', 'on which display, counted from 1', display)
    .action(async (options: DebugCursorOptions) => {
      exitWith(await (await import('./debug-cursor.ts')).debugCursor(options, context));
    });
}

/** Runs one `offhand` command, given the words after the program's name, and resolves to its exit code. */
export async function runCli(argv: string[], options: CliOptions): Promise<number> {
  let code = 0;
  const program = new Command('offhand')
    .description('Lets any MCP client work in desktop apps while you keep your focus, pointer and keyboard.')
    .version(version)
    .addHelpText('after', '\nOFFHAND_HOME moves the state folder from ~/.offhand.')
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  declareCommands(program, { ...options, env: options.env ?? process.env }, (result) => (code = result ?? 0));

  // A reader that has left, as `head` does, is no reason to crash.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (!(error instanceof CommanderError)) console.error(`error: ${error.message}`);
    code = error instanceof CommanderError ? error.exitCode : 1;
  }
  // The caller exits next, which would cut off what a pipe has not yet taken.
  await new Promise((resolve) => process.stdout.write('', resolve));
  return code;
}
