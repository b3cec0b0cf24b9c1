import { createPageRoot } from '../shared/mount.ts';
import { Panel } from './panel.tsx';

createPageRoot().render(<Panel />);
