import { z } from 'zod';

/** The stages that need an approval, in the order that they are reached. */
export const DEPLOYED_STAGES = ['sandbox', 'pilot', 'limited-production', 'production'] as const;
export const LADDER = ['intake', ...DEPLOYED_STAGES] as const;
export const STAGES = [...LADDER, 'suspended', 'rejected', 'retired'] as const;

export const stageSchema = z.enum(STAGES);
export type Stage = z.infer<typeof stageSchema>;
/** Filters also take `listed`: the servers in intake that a registry lists, and that may so be in use already. */
export const STAGE_CHOICES = [...STAGES, 'listed'] as const;
export const stageChoiceSchema = z.enum(STAGE_CHOICES);
export type StageChoice = z.infer<typeof stageChoiceSchema>;
export const deployedStageSchema = z.enum(DEPLOYED_STAGES);
export type DeployedStage = z.infer<typeof deployedStageSchema>;

/** A suspended server is still audited, which shows when its cause is gone. */
export const AUDITED_STAGES: Stage[] = [...LADDER, 'suspended'];

export const STAGE_LABELS: Record<Stage, string> = {
  intake: 'Intake',
  sandbox: 'Sandbox',
  pilot: 'Pilot',
  'limited-production': 'Limited production',
  production: 'Production',
  suspended: 'Suspended',
  rejected: 'Rejected',
  retired: 'Retired',
};

export function isDeployed(stage: string): stage is DeployedStage {
  return (DEPLOYED_STAGES as readonly string[]).includes(stage);
}

export function isAudited(stage: string): boolean {
  return (AUDITED_STAGES as string[]).includes(stage);
}

/** Position on the ladder; -1 for a stage beside it. */
export function rung(stage: string): number {
  return (LADDER as readonly string[]).indexOf(stage);
}

export function nextStage(stage: Stage): DeployedStage | null {
  return DEPLOYED_STAGES[rung(stage)] ?? null;
}

/** For use within a sentence. */
export function stageName(stage: string): string {
  return stage.replace('-', ' ');
}
