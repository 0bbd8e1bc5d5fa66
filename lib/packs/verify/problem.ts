export interface Problem {
  /** `inconsistent` is a hash inside a file that does not fit what it is said to be of. */
  kind: 'signature' | 'altered' | 'removed' | 'added' | 'duplicate' | 'unsafe' | 'inconsistent';
  path: string;
  message: string;
}
