// Repeated here so that it shows beside the sidebar.
export { default } from '@/app/not-found';
