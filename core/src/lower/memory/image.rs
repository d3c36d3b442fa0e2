//! Loads and stores of texels. Views see an image as dense rows, so that they work as they do on a buffer.

use super::layer::Memory;
use super::place::Place;
use super::root::Root;
use super::view::View;
use crate::base::{OrInternal, Result, fail};
use crate::convert::{ImageStorage, Shape};
use crate::lower::values::Lanes;
use crate::spv::{Id, Ty, Val, last_if};
use crate::target::{Numeric, Texel};
use core::num::NonZeroU32;
use spirv::{ImageOperands, Op};

impl<'a> Memory<'a> {
    pub(super) fn load_texels(
        &self,
        root: &Root,
        image: ImageStorage,
        place: &Place<'a>,
        shape: Shape,
    ) -> Result<Lanes> {
        self.note_read(place.root);
        let (lanes, handle) = (self.texel_lanes(root)?, self.image_handle(root, image)?);
        let mut texel = handle;
        self.values.build(shape, &mut |lane| {
            if lane % lanes == 0 {
                texel = self.read_texel(root, image, handle, self.coordinates(root, place, lane / lanes)?);
            }
            Ok(self.math.decode(place.repr, place.bits, [texel.lane(lane % lanes); 2]))
        })
    }

    pub(super) fn store_texels(&self, root: &Root, image: ImageStorage, place: &Place<'a>, value: Lanes) -> Result {
        let (lanes, handle) = (self.texel_lanes(root)?, self.image_handle(root, image)?);
        let Texel { numeric, bits, .. } = image.format.texel();
        image.is_storage.then_some(()).or_internal(self.reporter)?;
        self.note_write(place.root, value.shape().lanes > lanes.get())?;
        self.values.spend(value.shape().lanes.into())?;
        for nth in 0..value.shape().lanes / lanes {
            let texel = self.b.vector(4, &mut |lane| {
                if lane >= lanes.get() {
                    return self.b.constant(root.word(), 0);
                }
                let [word, _] = self.math.encode(self.values.lane(value, nth * lanes.get() + lane), root.word());
                // A device may clamp a number that does not fit the format, and not truncate it.
                if numeric == Numeric::Signed { word.sign_extend_from(bits) } else { word }
            });
            let (at, texel) = (self.coordinates(root, place, nth)?, texel.bitcast(image.sampled_type));
            let operands = [handle.id.0, at.id.0, texel.id.0, ImageOperands::NON_PRIVATE_TEXEL.bits()];
            self.b.effect(Op::ImageWrite, Ty::VOID, last_if(self.settings.vulkan_memory_model, &operands));
        }
        Ok(())
    }

    /// Refuses `what` on an image, whose texels have no address.
    pub(super) fn require_array(&self, root: u32, what: &str) -> Result {
        let cause = "{} cannot reach the texels of an image\npass the memref as a buffer";
        if self.roots.at(root).storage.image.is_some() {
            fail!(self.reporter, Unsupported, cause, what)
        } else {
            Ok(())
        }
    }

    /// The coordinates of a view's first element, if the view is a whole image.
    pub(super) fn origin_of(&self, root: &Root, view: View) -> Result<Option<[Id; 3]>> {
        let is_whole = root.storage.image.is_some() && self.values.have_same_ids(view.ids, self.whole_image(root)?.ids);
        Ok(is_whole.then(|| [self.address(0).id; 3]))
    }

    fn whole_image(&self, root: &Root) -> Result<View> {
        self.view(root.overlap().or_internal(self.reporter)?.argument)
    }

    fn texel_lanes(&self, root: &Root) -> Result<NonZeroU32> {
        self.values.divisor(self.values.shape(self.whole_image(root)?.element)?.lanes)
    }

    /// The coordinates of the `nth` texel from `place` on. They start with x, which is the memref's last dimension.
    fn coordinates(&self, root: &Root, place: &Place<'a>, nth: u32) -> Result<Val<'a>> {
        let whole = self.whole_image(root)?;
        let all = match place.coordinates.map(|ids| ids.map(|id| self.b.val(id))) {
            Some([x, y, z]) => [x + nth, y, z],
            None => self.delinearize(whole, self.texel_number(root, place)? + nth),
        };
        let mut all = all.into_iter().map(|coordinate| coordinate.resize(Ty::I32));
        Ok(self.b.vector(whole.rank, &mut |_| all.next().unwrap_or_else(|| self.b.internal("an image has rank 4"))))
    }

    /// How many texels lie before `place`.
    fn texel_number(&self, root: &Root, place: &Place<'a>) -> Result<Val<'a>> {
        let lanes = self.texel_lanes(root)?.get();
        Ok(match place.position.divide(lanes) {
            Some((texels, _)) => self.total(texels),
            None => self.total(place.position) / lanes,
        })
    }

    fn delinearize(&self, whole: View, mut rest: Val<'a>) -> [Val<'a>; 3] {
        let mut coordinates = [rest; 3];
        for (coordinate, dimension) in coordinates.iter_mut().zip((0..whole.rank).rev()) {
            let size = self.part(whole, whole.size(dimension));
            (*coordinate, rest) = if dimension == 0 { (rest, rest) } else { (rest % size, rest / size) };
        }
        coordinates
    }

    /// The image itself, without the sampler that it may be bound with.
    fn image_handle(&self, root: &Root, image: ImageStorage) -> Result<Val<'a>> {
        let bound = self.b.pointee(root.storage.pointer).or_internal(self.reporter)?;
        let handle = self.b.read(Op::Load, bound, &[root.pointer.0]);
        Ok(if image.is_storage { handle } else { self.b.read(Op::Image, image.ty, &[handle.id.0]) })
    }

    /// Four words, whatever the format.
    fn read_texel(&self, root: &Root, image: ImageStorage, handle: Val, at: Val) -> Val<'a> {
        let (ty, handle, at) = (image.sampled_type.with_lanes(4), handle.id.0, at.id.0);
        let texel = if image.is_storage {
            let operands = [handle, at, ImageOperands::NON_PRIVATE_TEXEL.bits()];
            self.b.read(Op::ImageRead, ty, last_if(self.settings.vulkan_memory_model, &operands))
        } else {
            self.b.read(Op::ImageFetch, ty, &[handle, at, ImageOperands::LOD.bits(), self.b.word(0).id.0])
        };
        texel.bitcast(root.word())
    }
}
