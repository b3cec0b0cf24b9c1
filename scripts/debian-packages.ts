/** The private desktop, the accessibility bus, default apps and text recognition. */
export const runPackages = [
  'xvfb',
  'dbus',
  'at-spi2-core',
  'openbox',
  'fonts-dejavu-core',
  'libglib2.0-bin',
  'tesseract-ocr',
];

/** They bring the libraries that Electron loads, whose own names differ between releases. */
export const electronPackages = ['libgtk-3-bin', 'libnss3', 'alsa-utils', 'libgbm1'];

/** Real apps to work in, and stock tools that witness what happened. */
export const appPackages = ['galculator', 'mousepad', 'adwaita-icon-theme', 'x11-utils', 'xdotool', 'wmctrl'];

export const testPackages = [
  'chromium',
  'featherpad',
  'ffmpeg',
  'firefox-esr',
  'fonts-inter',
  'fonts-noto-cjk',
  'fonts-noto-color-emoji',
  'gir1.2-gtk-3.0',
  'gir1.2-gtk-4.0',
  'git',
  'gtk-3-examples',
  'gtk-4-examples',
  'imagemagick',
  'libatk-adaptor',
  'libgail-common',
  'libnotify4',
  'libreoffice-calc',
  'libreoffice-gtk3',
  'libreoffice-writer',
  'netcat-openbsd',
  'openssh-client',
  'openssh-server',
  'pcmanfm',
  'procps',
  'python3-gi',
  'python3-pyqt5',
  'python3-pyqt6',
  'x11-xkb-utils',
  'xclip',
  'xcompmgr',
  'xfwm4',
  'xterm',
  'zenity',
];
