import { test, type Locator } from '@playwright/test';

/** Clicks, and gives the path of the file that arrives. */
export async function download(button: Locator): Promise<string> {
  const [file] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}
