import type { Application } from './application.ts';
import { unanswered } from './dbus/call.ts';
import { Element } from './element.ts';

async function isLoose(menu: Element): Promise<boolean> {
  if (!/^(popup )?menu$/.test(await menu.kind())) return false;
  return !/menu|combo box/.test((await (await menu.parent())?.kind()) ?? '');
}

/** Qt's context menus and some of GTK 3's are nobody's children. Only the events of their opening name them. */
export async function looseMenus(app: Application): Promise<Element[]> {
  const announced = app.events.announced.map((path) => new Element(app, path));
  const loose = await Promise.all(announced.map((element) => isLoose(element).catch(unanswered)));
  return announced.filter((_, index) => loose[index]);
}
