import type { ReactNode } from 'react';
import { Options, Select } from '@/components/ui/select';

interface SortSelectProps<Order extends string> {
  labels: Record<Order, string>;
  value: Order;
  onChange: (value: Order) => void;
}

export function SortSelect<Order extends string>({ labels, value, onChange }: SortSelectProps<Order>): ReactNode {
  return (
    <Select
      aria-label="Sort"
      className="sm:ml-auto"
      value={value}
      onChange={(event) => onChange(event.target.value as Order)}
    >
      <Options of={labels} />
    </Select>
  );
}
