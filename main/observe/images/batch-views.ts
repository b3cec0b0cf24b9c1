import { orNothing } from '../../base/failure.ts';
import type { BatchScope, Call, Image } from '../../session/call.ts';
import type { Snapshot } from '../../session/states.ts';
import { recentSnapshot } from '../tree/snapshot.ts';
import { revisit } from '../windows/place.ts';
import { capturePlace } from './picture.ts';
import { fitImage } from './points.ts';

const thumbnailEdge = 400;

/** A small image of the window that the step worked in. It is no frame: coordinates never come from it. */
export async function thumbnail({ host, trace }: Call): Promise<Image | undefined> {
  const place = trace.place && (await revisit(trace.place));
  const bitmap = place && (await capturePlace(place).catch(orNothing));
  return bitmap && host.vision.render(bitmap, { size: fitImage(bitmap, thumbnailEdge) });
}

/** The windows that a batch acted in, as they are after its last step. */
export async function touchedNow({ touched }: BatchScope): Promise<Snapshot[]> {
  const reads = [...touched.values()].map(async (earlier) => {
    const place = await revisit(earlier);
    return (place && (await recentSnapshot(place).catch(orNothing))) ?? [];
  });
  return (await Promise.all(reads)).flat();
}
