/** What sets an iPhone apart: push works only from the Home Screen, where the app has storage of its own. */

// An iPad calls itself a Mac, but no Mac has a touch screen.
export const isIphone =
  /iPhone|iPad/.test(navigator.userAgent) || (/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);

export const isInstalled =
  matchMedia("(display-mode: standalone)").matches || ("standalone" in navigator && navigator.standalone === true);

export const needsHomeScreen = isIphone && !isInstalled;
